// What the routes of files and of knowledge are made of.

import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { idInUrl, json, problem } from "../context.ts";
import { notesSchema, pageTexts } from "./notes.ts";

const WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

export const byShop = z.object({ shop: idInUrl.describe("A shop's id") });
export const shopId = z.int().min(1).describe("A shop's id");

export const bytesSchema = z.string().openapi({ format: "binary" });
export const workbookAnswer = { description: "A workbook", content: { [WORKBOOK]: { schema: bytesSchema } } };
export const notesAnswer = json(z.object({ notes: notesSchema }), "What was done");

export const outdated = (context: Context) => problem(409, "stale", pageTexts(context).refusals.stale_button);

export function workbook(name: string, bytes: Buffer, headers?: Record<string, string>): Response {
  const safe = encodeURIComponent(name.replace(/[^\p{L}\d._-]+/gu, "_"));
  return new Response(new Uint8Array(bytes), {
    headers: {
      ...headers,
      "content-type": WORKBOOK,
      "content-disposition": `attachment; filename*=UTF-8''${safe}.xlsx`,
    },
  });
}
