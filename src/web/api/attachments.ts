import { createRoute, z } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import type { Backend } from "../../app/app.ts";
import { type AttachmentPlace, attachmentFailure, openAttachment } from "../../app/cases/details.ts";
import { LARGEST_ATTACHMENT_BYTES } from "../../domain/cases/case.ts";
import { API_PATH } from "../paths.ts";
import {
  describedRoutes,
  idInUrl,
  json,
  limitRate,
  notFound,
  problem,
  problemSchema,
  problems,
  textsFor,
} from "./context.ts";
import { bytesSchema } from "./downloads.ts";
import { byItem, caseIdOf, caseItemId } from "./item.ts";

/** For one person. Each is a call to the marketplace, under the limit that the shop's other work shares. */
const RATE = { most: 120, seconds: 60 };
const KEPT_SECONDS = 600;

/** The types that can hold no script, with their files' endings. SVG is not among them. */
const INLINE = new Map([
  ["image/jpeg", "jpg"],
  ["image/png", "png"],
  ["image/webp", "webp"],
  ["image/gif", "gif"],
  ["image/avif", "avif"],
  ["video/mp4", "mp4"],
  ["video/webm", "webm"],
  ["video/quicktime", "mov"],
]);
/** A download of any other type ends in `.bin`, so that a click does not run it. */
const DOWNLOADED = new Map([
  ["application/pdf", "pdf"],
  ["image/heic", "heic"],
]);

const STATUSES = { moderation: 409, gone: 410, refused: 410, too_large: 422 } as const;

export const ATTACHMENT_PATH = `${API_PATH}/inbox/:id/attachments/:index`;

export const attachmentUrl = ({ caseId, messageId, index }: AttachmentPlace) =>
  `${API_PATH}/inbox/${caseItemId(caseId)}/attachments/${index}${messageId ? `?message=${messageId}` : ""}`;

/** A stranger's file is served from our origin. This goes outside the site's own headers, which it replaces. */
export const confineAttachment: MiddlewareHandler = async (context, next) => {
  await next();
  if (!context.res.ok) return;
  context.header("content-security-policy", "sandbox; default-src 'none'; frame-ancestors 'none'");
  context.header("cache-control", `private, max-age=${KEPT_SECONDS}`);
  context.header("vary", "cookie, authorization");
};

function fileResponse(name: string, { bytes, type: declared }: { bytes: Uint8Array<ArrayBuffer>; type: string }) {
  const type = declared.replace(/;.*/s, "").trim().toLowerCase();
  const [inline, ending] = [INLINE.has(type), INLINE.get(type) ?? DOWNLOADED.get(type) ?? "bin"];
  return new Response(bytes, {
    headers: {
      "content-type": inline ? type : "application/octet-stream",
      "content-disposition": `${inline ? "inline" : "attachment"}; filename="${name}.${ending}"`,
    },
  });
}

export function attachmentRoutes(app: Backend) {
  const routes = describedRoutes();

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/inbox/{id}/attachments/{index}", tags: ["Inbox"], operationId: "getAttachment" },
      summary: "A buyer's photo, video or file, fetched from the marketplace. The item's details have its address",
      request: {
        params: byItem.extend({ index: z.coerce.number().int().min(0) }),
        query: z.object({ message: idInUrl.optional().describe("The id of a chat's message") }),
      },
      responses: {
        200: { description: "The file", content: { "*/*": { schema: bytesSchema } } },
        ...problems(404),
        409: json(problemSchema, "The marketplace's moderators have not passed it yet"),
        410: json(problemSchema, "The marketplace no longer has it, or does not give it out"),
        422: json(problemSchema, "It is too large"),
        502: json(problemSchema, "The marketplace does not answer, or refuses the shop's token"),
      },
    }),
    async (context) => {
      const [{ actor }, { id, index }, t] = [
        context.var,
        context.req.valid("param"),
        textsFor(context).cases.attachment,
      ];
      const [caseId, messageId] = [caseIdOf(id), context.req.valid("query").message];
      if (caseId === undefined) throw notFound();
      await limitRate(app, `attachments:${actor.personId}`, RATE);
      const file = await openAttachment(app, actor, { caseId, messageId, index }).catch((error) => {
        const cause = attachmentFailure(error);
        throw cause ? problem(502, cause, t[cause]) : error;
      });
      if ("bytes" in file) return fileResponse([id, messageId ?? 0, index + 1].join("-"), file);
      const { missing } = file;
      const why = missing === "too_large" ? t.too_large(LARGEST_ATTACHMENT_BYTES / 2 ** 20) : t[missing];
      throw problem(STATUSES[missing], missing, why);
    },
  );
  return routes;
}
