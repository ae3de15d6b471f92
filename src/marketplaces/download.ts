import { LARGEST_ATTACHMENT_BYTES } from "../domain/cases/case.ts";
import type { Download } from "./cases.ts";
import { MarketplaceError } from "./marketplace.ts";

const TIMEOUT_SECONDS = 60;

const MISSING: Record<number, Extract<Download, { missing: string }>> = {
  202: { missing: "moderation" },
  400: { missing: "gone" },
  404: { missing: "gone" },
  410: { missing: "gone" },
  451: { missing: "refused" },
};

/**
 * The link as a URL, if it is on one of these domains over HTTPS, or on the `origin` that replaces them. Buyers can
 * write links too, so nothing else is ever fetched.
 */
export function ownUrl(link: string, domains: readonly string[], origin?: string): URL | undefined {
  const url = URL.parse(link, origin ?? "https://no-host.invalid");
  if (!url || url.username || url.password) return undefined;
  if (origin) return url.origin === new URL(origin).origin ? url : undefined;
  const isOwn = domains.some((domain) => url.host === domain || url.host.endsWith(`.${domain}`));
  return isOwn && url.protocol === "https:" ? url : undefined;
}

/** Follows no redirect, which could lead the key or the request to another host. */
export async function download(url: URL, headers: Record<string, string> = {}): Promise<Download> {
  const abandoned = new AbortController();
  try {
    const signal = AbortSignal.any([abandoned.signal, AbortSignal.timeout(TIMEOUT_SECONDS * 1000)]);
    const response = await fetch(url, { headers, redirect: "manual", signal });
    const missing = MISSING[response.status];
    if (missing) return missing;
    if (response.status !== 200) throw new Error(`status ${response.status}`);
    if (Number(response.headers.get("content-length")) > LARGEST_ATTACHMENT_BYTES) return { missing: "too_large" };

    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > LARGEST_ATTACHMENT_BYTES) return { missing: "too_large" };
      chunks.push(chunk);
    }
    return { bytes: Buffer.concat(chunks), type: response.headers.get("content-type") ?? "" };
  } catch {
    throw new MarketplaceError("unavailable", `${url.host} did not give an attachment`);
  } finally {
    abandoned.abort();
  }
}
