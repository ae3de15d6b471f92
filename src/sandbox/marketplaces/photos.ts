// Buyers' photos, which each stand-in serves from its own origin, to anybody, as a marketplace's CDN does.

import { type Context, Hono } from "hono";
import { picture } from "../page/pictures.ts";

/** The links to an item's photos, on the origin that the request came to. */
export function photoLinks(c: Context, item: { id: string; productId: string; photos: number }): string[] {
  const folder = `/photos/${encodeURIComponent(item.productId)}`;
  return Array.from({ length: item.photos }, (_, shot) => new URL(`${folder}/${shot}?of=${item.id}`, c.req.url).href);
}

export const photoRoutes = () =>
  new Hono().get("/photos/:product/:shot{[0-9]+}", (c) =>
    c.body(picture(c.req.param("product"), Number(c.req.param("shot"))), 200, { "Content-Type": "image/svg+xml" }),
  );
