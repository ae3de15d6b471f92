// What the routes of files and of knowledge are made of.

import { z } from "@hono/zod-openapi";
import { idInUrl, json } from "../context.ts";
import { notesSchema } from "./notes.ts";

export const byShop = z.object({ shop: idInUrl.describe("A shop's id") });
export const shopId = z.int().min(1).describe("A shop's id");

export const notesAnswer = json(z.object({ notes: notesSchema }), "What was done");
