import { createRoute, z } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Backend } from "../../../app/app.ts";
import { MOST_MEGABYTES, MOST_UPLOAD_BYTES, problemAtSight } from "../../../app/uploads/at-sight.ts";
import { attachContent, currentFile, openFile } from "../../../app/uploads/manage-files.ts";
import { storable } from "../../../domain/text/storable.ts";
import { problemText } from "../../../wording/uploads.ts";
import { describedRoutes, json, limitRate, outdated, problem, problems, type SignedIn, textsFor } from "../context.ts";
import { bytesSchema } from "../downloads.ts";
import { pageOf } from "../item.ts";
import { asFile, fileSchema } from "./file.ts";

export const UPLOAD_PATH = "/files";

/** For one person. Each upload is held in memory, and is read in a process of its own. */
const RATE = { most: 30, seconds: 300 };

const listSchema = pageOf(fileSchema).extend({ most_bytes: z.int().describe("The largest upload") });
export type FileList = z.infer<typeof listSchema>;

const limitSize = bodyLimit({
  maxSize: MOST_UPLOAD_BYTES,
  onError(context) {
    throw problem(413, "too_large", problemText(textsFor(context), ["too_large", MOST_MEGABYTES]));
  },
});

export function uploadRoutes(app: Backend) {
  const routes = describedRoutes();
  const tags = ["Files"];

  const limitUploads: MiddlewareHandler<SignedIn> = async (context, next) => {
    await limitRate(app, `uploads:${context.var.actor.personId}`, RATE);
    await limitSize(context, next);
  };

  routes.openapi(
    createRoute({
      ...{ method: "post", path: UPLOAD_PATH, tags, operationId: "uploadFile" },
      summary: "Upload a table of reviews, sales or knowledge",
      description: `Up to ${MOST_MEGABYTES} MB. It replaces the person's earlier file, unless that has been started.`,
      middleware: [limitUploads],
      request: {
        query: z.object({ name: z.string().min(1).max(255).transform(storable) }),
        body: { required: true, content: { "application/octet-stream": { schema: bytesSchema } } },
      },
      responses: { 201: json(fileSchema, "The file, which is now being read"), ...problems(409, 413, 422) },
    }),
    async (context) => {
      const [{ actor }, { name }, t] = [context.var, context.req.valid("query"), textsFor(context)];
      // The whole body comes first, so that an upload which is broken off replaces nothing.
      const bytes = Buffer.from(await context.req.arrayBuffer());
      const unfit = problemAtSight(name, bytes.length);
      if (unfit) throw problem(422, unfit[0], problemText(t, unfit));
      const { job, earlier } = await openFile(app, actor, name);
      if (!job) throw problem(409, "busy", t.files.busy(earlier?.name ?? name));
      const received = await attachContent(app, actor, job.id, bytes);
      if (!received) throw outdated(context);
      return context.json(await asFile({ app, actor, t }, received), 201);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: UPLOAD_PATH, tags, operationId: "listFiles" },
      summary: "The person's own file, if they have one, and how far it has come",
      responses: { 200: json(listSchema, "One file at most"), ...problems(404) },
    }),
    async (context) => {
      const { actor } = context.var;
      const job = await currentFile(app, actor);
      const items = job ? [await asFile({ app, actor, t: textsFor(context) }, job)] : [];
      return context.json({ items, next: null, most_bytes: MOST_UPLOAD_BYTES }, 200);
    },
  );
  return routes;
}
