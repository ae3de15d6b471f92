// Buyers' photos. Each stand-in serves them from its own origin: behind its API, or to anybody, as a CDN does.

import { type Context, Hono } from "hono";
import { picture } from "../page/pictures.ts";

/** The links to an item's photos, on the origin that the request came to. */
export function photoLinks(c: Context, item: { id: string; productId: string; photos: number }): string[] {
  const folder = `/photos/${encodeURIComponent(item.productId)}`;
  return Array.from({ length: item.photos }, (_, shot) => new URL(`${folder}/${shot}?of=${item.id}`, c.req.url).href);
}

/** A PNG, since Telegram and some of the APIs' documents take no SVG. */
export async function photoResponse(productId: string, shot: number): Promise<Response> {
  const { renderAsync } = await import("@resvg/resvg-js");
  const image = await renderAsync(picture(productId, shot), { font: { loadSystemFonts: false } });
  return new Response(new Uint8Array(image.asPng()), { headers: { "Content-Type": "image/png" } });
}

export const photoRoutes = () =>
  new Hono().get("/photos/:product/:shot{[0-9]+}", (c) =>
    photoResponse(c.req.param("product"), Number(c.req.param("shot"))),
  );
