import type { Completion, Failure } from "../domain/models/calls.ts";
import type { Usage } from "../domain/models/cost.ts";
import { isCannedRefusal } from "../domain/models/refusal.ts";
import { storable } from "../domain/text/storable.ts";

type Exchange =
  | { ok: true; body: string; simulated: boolean }
  | { ok: false; status?: number; body?: string; simulated?: boolean; failure: Completion };

const RETRIED_STATUSES = [408, 429, 500, 502, 503, 504];
/** A shorter key is a local server's placeholder, and may be an ordinary word of the answer. */
const SHORTEST_SECRET = 12;

export const failed = (outcome: Failure, usage?: Usage): Completion => ({ outcome, text: "", usage });

export function failureOf(status: number, body = ""): Failure {
  if (status === 401 || status === 403) return "unauthorized";
  if (status === 402) return "no_money";
  if (status === 429) return "throttled";
  if (status === 408 || status >= 500) return "server_error";
  // Yandex reports a retired model, and a wrong folder, as a plain 400.
  if (status === 404 || /failed to get model|model[ _]uri|not available via grpc/i.test(body)) return "unknown_model";
  if (/does not match with service account/i.test(body)) return "unauthorized";
  return "bad_request";
}

export function failedWith(status: number, body?: string, usage?: Usage): Completion {
  return { ...failed(failureOf(status, body), usage), noRetry: !RETRIED_STATUSES.includes(status) };
}

function withoutKey(body: string, { authorization = "" }: Record<string, string>): string {
  const key = authorization.slice(authorization.indexOf(" ") + 1);
  return key.length < SHORTEST_SECRET ? body : body.replaceAll(key, "[key]");
}

/** One request, never repeated here: a POST of `json`, or a GET. */
export async function exchange(
  url: string,
  headers: Record<string, string>,
  timeoutSeconds: number,
  json?: unknown,
): Promise<Exchange> {
  const signal = AbortSignal.timeout(timeoutSeconds * 1000);
  const sending = json !== undefined && {
    method: "POST",
    headers: { ...headers, "content-type": "application/json" },
    body: JSON.stringify(json),
  };
  try {
    const response = await fetch(url, { headers, redirect: "error", signal, ...sending });
    const { ok, status } = response;
    const body = withoutKey(await response.text(), headers);
    const simulated = response.headers.has("x-simulated");
    if (ok) return { ok, body, simulated };
    const retryAfterSeconds = Number(response.headers.get("retry-after")) || undefined;
    return { ok, status, body, simulated, failure: { ...failedWith(status, body), retryAfterSeconds } };
  } catch {
    return { ok: false, failure: failed(signal.aborted ? "timeout" : "unreachable") };
  }
}

/** Judges what a model wrote, given how the provider says that it ended. */
export function written(content: string, ending: "finished" | "filtered" | "cut", usage?: Usage): Completion {
  // Local servers may leave a model's reasoning in front of its answer.
  const text = storable(content)
    .replace(/^\s*<think>.*?<\/think>/s, "")
    .trim();
  if (ending === "filtered" || isCannedRefusal(text)) return { outcome: "refusal", text, usage };
  return { outcome: !text ? "empty" : ending === "finished" ? "ok" : "cut_off", text, usage };
}
