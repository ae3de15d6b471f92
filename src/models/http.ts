import type { Completion, Failure } from "../domain/models/calls.ts";
import type { Usage } from "../domain/models/cost.ts";
import { isCannedRefusal } from "../domain/models/refusal.ts";
import { storable } from "../domain/text/storable.ts";

export type Exchange =
  { ok: true; body: string; simulated: boolean } | { ok: false; status?: number; failure: Completion };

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

/** One request, never repeated here: a POST of `json`, or a GET. Error bodies go no further, since they can echo the key. */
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
    const body = await response.text();
    if (ok) return { ok, body, simulated: response.headers.has("x-simulated") };
    const retryAfterSeconds = Number(response.headers.get("retry-after")) || undefined;
    return { ok, status, failure: { ...failed(failureOf(status, body)), retryAfterSeconds } };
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
