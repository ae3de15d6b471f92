import { createRoute, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Actor } from "../../../app/access/actor.ts";
import type { Backend } from "../../../app/app.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import type { FileJob } from "../../../app/uploads/file-jobs.ts";
import { startHistoryImport } from "../../../app/uploads/history-job.ts";
import { startImport } from "../../../app/uploads/import-job.ts";
import { startKnowledgeImport } from "../../../app/uploads/knowledge-job.ts";
import {
  cancelFile,
  chooseVoice,
  currentFile,
  dismissFile,
  fileDrafts,
  startFile,
  stopFile,
} from "../../../app/uploads/manage-files.ts";
import { writeTable } from "../../../app/uploads/write-table.ts";
import { draftsName } from "../../../wording/uploads.ts";
import { draftsTable } from "../../../wording/workbooks.ts";
import {
  byId,
  describedRoutes,
  json,
  jsonBody,
  notFound,
  outdated,
  problems,
  type SignedIn,
  textsFor,
} from "../context.ts";
import { fileOf, sendFile } from "../downloads.ts";
import { needs } from "../roles.ts";
import { asFile, fileSchema, kindOf } from "./file.ts";
import { shopId } from "./parts.ts";

const importSchema = z.object({
  shop: shopId,
  skip_bad: z.boolean().optional().describe("Import a file of sales without its bad rows"),
  all_schemes: z.boolean().optional().describe("With this report of Ozon's, all orders of its days are in"),
});
export type ImportChoices = z.infer<typeof importSchema>;

/** What a person does with their file once it has been read. */
export function stepRoutes(app: Backend) {
  const routes = describedRoutes();
  const tags = ["Files"];
  const responses = { 200: json(fileSchema, "The file"), ...problems(404, 409) };

  async function ownFile(actor: Actor, id: number): Promise<FileJob> {
    const job = await currentFile(app, actor);
    if (job?.id !== id) throw notFound();
    return job;
  }

  async function moved(context: Context<SignedIn>, job: FileJob | undefined) {
    if (!job) throw outdated(context);
    return context.json(await asFile({ app, actor: context.var.actor, t: textsFor(context) }, job), 200);
  }

  async function beginImport(actor: Actor, job: FileJob, { shop, skip_bad, all_schemes }: ImportChoices) {
    const kind = kindOf(job);
    if (kind !== "sales")
      return (kind === "knowledge" ? startKnowledgeImport : startHistoryImport)(app, actor, job.id, shop);
    await ownShop(app, actor, shop, "analyse");
    // An answer that is not given again stands from the first try.
    const schemes = all_schemes === undefined ? {} : { allSchemes: all_schemes };
    return startImport(app, actor, job.id, shop, { skipBad: skip_bad, ...schemes });
  }

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/files/{id}/draft", tags, operationId: "draftFile" },
      summary: "Say yes to the estimate, and have a file of reviews drafted",
      middleware: [needs(app, "decide")],
      request: {
        params: byId,
        body: jsonBody(z.object({ shop: shopId.nullable().describe("Whose voice. Null is the standard one") })),
      },
      responses,
    }),
    async (context) => {
      const { actor } = context.var;
      const { id } = await ownFile(actor, context.req.valid("param").id);
      const voiced = await chooseVoice(app, actor, id, context.req.valid("json").shop);
      return moved(context, voiced && (await startFile(app, actor, id)));
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/files/{id}/stop", tags, operationId: "stopFile" },
      summary: "Stop drafting, and keep what is done",
      middleware: [needs(app, "decide")],
      request: { params: byId },
      responses,
    }),
    async (context) => {
      const { actor } = context.var;
      const { id } = await ownFile(actor, context.req.valid("param").id);
      return moved(context, await stopFile(app, actor, id));
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/files/{id}/import", tags, operationId: "importFile" },
      summary: "Import sales or knowledge into a shop, or reviews as its history",
      request: { params: byId, body: jsonBody(importSchema) },
      responses,
    }),
    async (context) => {
      const { actor } = context.var;
      const job = await ownFile(actor, context.req.valid("param").id);
      return moved(context, await beginImport(actor, job, context.req.valid("json")));
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/files/{id}/drafts", tags, operationId: "downloadDrafts" },
      summary: "The workbook of a file that is drafted",
      request: { params: byId },
      responses: { 200: fileOf("xlsx"), ...problems(404, 409) },
    }),
    async (context) => {
      const [{ actor }, t] = [context.var, textsFor(context)];
      const job = await ownFile(actor, context.req.valid("param").id);
      const bytes = await writeTable(async () => {
        const rows = await fileDrafts(app, actor);
        if (rows.length === 0) throw outdated(context);
        return draftsTable(t, rows);
      });
      return sendFile(draftsName(t, job), "xlsx", bytes);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "delete", path: "/files/{id}", tags, operationId: "deleteFile" },
      summary: "Delete a file that has not been started, or has ended. What it imported stays",
      request: { params: byId },
      responses: { 204: { description: "It is gone, with its rows and drafts" }, ...problems(404, 409) },
    }),
    async (context) => {
      const { actor } = context.var;
      const { id } = await ownFile(actor, context.req.valid("param").id);
      if (!((await cancelFile(app, actor, id)) ?? (await dismissFile(app, actor, id)))) throw outdated(context);
      return context.body(null, 204);
    },
  );
  return routes;
}
