import type { Completion, Failure, Symptom } from "../domain/models/calls.ts";
import type { Usage } from "../domain/models/cost.ts";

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

function symptomOf(status: number, body: string): Symptom | undefined {
  if (status === 413 || /context[ _](length|size|window)|prompt is too long/i.test(body)) return "too_long";
  const format = /response_format|json_?(schema|object)|json schema|grammar|structured output/i.test(body);
  // An error that echoes the whole request mentions both format and reasoning, and so identifies neither.
  if (format === /reasoning|thinking/i.test(body)) return undefined;
  return format ? "format_refused" : "reasoning_off_refused";
}

export function failedWith(status: number, body = "", usage?: Usage): Completion {
  const outcome = failureOf(status, body);
  const symptom = outcome === "bad_request" ? symptomOf(status, body) : undefined;
  return { ...failed(outcome, usage), symptom, noRetry: !RETRIED_STATUSES.includes(status) };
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
  const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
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
