import { createRoute, z } from "@hono/zod-openapi";
import { currentMember } from "../../../app/access/members.ts";
import type { Backend } from "../../../app/app.ts";
import { findProducts, LONGEST_QUERY, productGroups } from "../../../app/knowledge/facts/products.ts";
import { allFacts, listFacts } from "../../../app/knowledge/facts/read-facts.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { writeTable } from "../../../app/uploads/write-table.ts";
import { ENTRY_KINDS } from "../../../domain/knowledge/entry.ts";
import { STANDINGS } from "../../../domain/knowledge/standings.ts";
import { PROFILES } from "../../../domain/marketplace.ts";
import { TOPICS } from "../../../domain/replies/classification.ts";
import { storable } from "../../../domain/text/storable.ts";
import { knowledgeTable, topicText } from "../../../wording/knowledge.ts";
import { byId, describedRoutes, idInUrl, json, problems, textsFor } from "../context.ts";
import { fileOf, sendFile } from "../downloads.ts";
import { byShop } from "../files/parts.ts";
import { pageOf } from "../item.ts";
import { needs } from "../roles.ts";
import { asEntry, detailsSchema, entryDetails, entrySchema, TAGS as tags } from "./entry.ts";

const words = z.string().max(LONGEST_QUERY).transform(storable);

const listQuery = z.object({
  shop: idInUrl.optional().describe("A shop's id"),
  sku: words.optional().describe("Only this product's own entries"),
  kind: z.enum(ENTRY_KINDS).optional(),
  standing: z.enum(STANDINGS).optional().describe("By default, all but the removed"),
  q: words.optional().describe("Words in any form, an article, a topic or an entry's number"),
  limit: z.coerce.number().int().min(1).max(200).default(50),
  after: z.coerce.number().int().min(0).default(0).describe("How many pages to skip. Past the end is the last page"),
});

const listSchema = pageOf(entrySchema).extend({
  total: z.int(),
  page: z.int().describe("From 1"),
  doubted: z.int().describe("How many of the shops' entries wait for a person, whatever the other filters"),
  missed: z
    .object({ id: z.int(), why: z.enum(["removed", "unknown"]) })
    .nullable()
    .describe("Why the number in `q` did not give its entry"),
});
export type EntryList = z.infer<typeof listSchema>;

const scopesSchema = pageOf(
  z.object({ value: z.string(), title: z.string().describe("A product's or a topic's name, if known") }),
);
export type Scopes = z.infer<typeof scopesSchema>;

export function readingRoutes(app: Backend) {
  const routes = describedRoutes();
  const middleware = needs(app, "decide");

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/knowledge", tags, operationId: "listEntries", middleware },
      summary: "The shops' knowledge, the newest first",
      request: { query: listQuery },
      responses: { 200: json(listSchema, "A page"), ...problems(404) },
    }),
    async (context) => {
      const { actor } = context.var;
      const { shop: shopId, sku: productId, kind, standing, q, limit, after } = context.req.valid("query");
      const [{ facts, total, page, more, doubted, missed }, { timeZone }] = await Promise.all([
        listFacts(app, actor, after, { shopId, productId, kind, standing, words: q }, limit),
        currentMember(app, actor),
      ]);
      const items = facts.map((fact) => asEntry(textsFor(context), fact, timeZone));
      const paging = { total, page: page + 1, next: more ? `${page + 1}` : null };
      return context.json(
        { items, ...paging, doubted, missed: missed ? { id: missed.id, why: missed.why } : null },
        200,
      );
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/knowledge/{id}", tags, operationId: "getEntry", middleware },
      summary: "An entry, with its contradictions and history",
      request: { params: byId },
      responses: { 200: json(detailsSchema, "The entry"), ...problems(404) },
    }),
    async (context) => context.json(await entryDetails(app, context, context.req.valid("param").id), 200),
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/knowledge-scopes", tags, operationId: "listEntryScopes", middleware },
      summary: "A few of the products, brands or categories that an entry can be about, or the usual topics",
      request: { query: byShop.extend({ by: z.enum(["sku", "brand", "category", "topic"]), q: words.optional() }) },
      responses: { 200: json(scopesSchema, "The best matches"), ...problems(404) },
    }),
    async (context) => {
      const { actor } = context.var;
      const { shop, by, q = "" } = context.req.valid("query");
      const typed = q.trim();
      const { marketplace } = await ownShop(app, actor, shop, "decide");
      if (by === "topic") {
        const items = TOPICS.map((value) => ({ value, title: topicText(textsFor(context), value) }));
        return context.json({ items, next: null }, 200);
      }
      if (by !== "sku") {
        const names = await productGroups(app, actor, shop, by, typed);
        return context.json({ items: names.map((value) => ({ value, title: "" })), next: null }, 200);
      }
      const items = (await findProducts(app, actor, shop, typed)).map(({ id, title }) => ({ value: id, title }));
      // Otklik has met only the products that buyers wrote about, so any other is named by its article.
      const isArticle = PROFILES[marketplace].article.test(typed);
      if (isArticle && items[0]?.value !== typed) items.push({ value: typed, title: "" });
      return context.json({ items, next: null }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/knowledge-table", tags, operationId: "exportEntries" },
      summary: "A shop's knowledge as a workbook, which can be corrected and uploaded as a file",
      middleware: [needs(app, "manage")],
      request: { query: byShop },
      responses: { 200: fileOf("xlsx"), ...problems(404) },
    }),
    async (context) => {
      const [{ actor }, t] = [context.var, textsFor(context)];
      const { id, name } = await ownShop(app, actor, context.req.valid("query").shop, "manage");
      const bytes = await writeTable(async () => knowledgeTable(t, await allFacts(app, actor, id)));
      return sendFile(`${t.knowledge.table.sheet}-${name}`, "xlsx", bytes);
    },
  );
  return routes;
}
