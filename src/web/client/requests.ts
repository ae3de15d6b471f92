import { QueryClient } from "@tanstack/react-query";
import { z } from "zod/mini";
import { language, t } from "./texts.ts";

/** The API names its code `error`, and signing in names it `code`. */
const refusalSchema = z.partial(z.object({ error: z.string(), code: z.string(), message: z.string() }));

/** `status` is 0 when the server was not reached. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** How soon the inbox shows what a colleague, the bot or a buyer has done. */
export const REFRESH_MS = 2000;

export const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
});

async function send<Answer>(method: string, url: string, body?: unknown): Promise<Answer> {
  const isFile = body instanceof Blob;
  const headers = { "accept-language": language, "content-type": `application/${isFile ? "octet-stream" : "json"}` };
  const response = await fetch(url, { method, headers, body: isFile ? body : JSON.stringify(body) }).catch(() => {
    throw new Refused(0, t.frame.offline);
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok) return answer;
  const { error, code = error ?? "", message } = refusalSchema.safeParse(answer).data ?? {};
  // The session has ended, so asking who is signed in brings up the sign-in page.
  if (error === "unauthorized" && !url.endsWith("/me")) void reloadPerson();
  const known: Record<string, string> = t.errors;
  throw new Refused(response.status, known[code] ?? message ?? t.frame.offline);
}

type Params = Record<string, string | number | null | undefined>;

function client(root: string) {
  function url(path: string, params: Params = {}) {
    const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, `${value}`]] : []));
    return `${root}${path}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
  }
  return {
    /** For a link to a download. */
    url,
    get: <Answer>(path: string, params?: Params) => send<Answer>("GET", url(path, params)),
    /** A file is sent as it is, and anything else as JSON. */
    post: <Answer>(path: string, body: object = {}, params?: Params) => send<Answer>("POST", url(path, params), body),
    delete: (path: string, params?: Params) => send<void>("DELETE", url(path, params)),
  };
}

/** Throws `Refused` unless the server gives this file. */
export const reach = (url: string) => send<void>("GET", url);

export const api = client("/api/v1");
export const auth = client("/api/auth");

/** After a change to the person or their shops. */
export const reloadPerson = () => queries.invalidateQueries({ queryKey: ["me"] });
