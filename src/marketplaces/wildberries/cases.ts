// What Wildberries' chats and claims share.

import type { Download } from "../cases.ts";
import { download, ownUrl } from "../download.ts";
import type { AccountClient, HttpResponse } from "../http.ts";
import type { Connection, SendResult } from "../marketplace.ts";
import { errorSchema } from "./schemas.ts";

export interface CaseApi {
  client: AccountClient;
  connection: Connection;
  url(host: string, path: string): URL;
}

const FILE_DOMAINS = ["wbstatic.net", "wbbasket.ru"];

/** Links lead to file servers, which are never given the token. Those of claims have no scheme. */
export async function downloadLink(link: string, origin: string | undefined): Promise<Download> {
  const url = ownUrl(link, FILE_DOMAINS, origin);
  return url ? download(url) : { missing: "refused" };
}

export function refusalOf({ status, body }: HttpResponse): Extract<SendResult, { outcome: "refused" }> {
  const error = errorSchema.pick({ detail: true, title: true }).safeParse(body).data;
  return { outcome: "refused", detail: error?.detail || error?.title || `HTTP ${status}` };
}
