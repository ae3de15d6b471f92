// What the routes about shops share.

import { z } from "@hono/zod-openapi";
import type { Backend } from "../../../app/app.ts";
import type { Permission } from "../../../domain/people.ts";
import { storable } from "../../../domain/text/storable.ts";
import { byId, idInUrl } from "../context.ts";
import { needs } from "../roles.ts";

export const seen = z.string().max(64).describe("As it was read. If that state has changed, nothing is done");
export const typed = (longest: number) => z.string().trim().max(longest).transform(storable);
export const DONE = { 204: { description: "It is done" } };

/** Makes the head of each route that takes this permission. */
export const operations =
  (app: Backend, permission: Permission) =>
  <Method extends "get" | "post" | "delete", Path extends string>(
    method: Method,
    path: Path,
    operationId: string,
    summary: string,
  ) => ({ method, path, operationId, summary, tags: ["Shops"], middleware: needs(app, permission) });

export const byStars = byId.extend({ stars: idInUrl.max(5) });
