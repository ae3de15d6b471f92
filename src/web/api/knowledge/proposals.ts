import { createRoute, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Backend } from "../../../app/app.ts";
import {
  acceptProposal,
  type Decided,
  declineProposal,
  rewordProposal,
} from "../../../app/knowledge/learning/decide.ts";
import { listProposals, type ProposalView, proposalView } from "../../../app/knowledge/learning/proposal-views.ts";
import { ENTRY_KINDS } from "../../../domain/knowledge/entry.ts";
import { isTopic } from "../../../domain/knowledge/topics.ts";
import { topicText } from "../../../wording/knowledge.ts";
import { acceptedText, frequencyText, proposalScope, whyNotDecided } from "../../../wording/learning.ts";
import type { Messages } from "../../../wording/messages.ts";
import { byId, describedRoutes, json, jsonBody, problem, problems, type SignedIn, textsFor } from "../context.ts";
import { notesOf, notesSchema } from "../files/notes.ts";
import { byShop } from "../files/parts.ts";
import { pageOf } from "../item.ts";
import { needs } from "../roles.ts";
import { TAGS as tags } from "./entry.ts";

const sourceSchema = z.object({ id: z.int(), written_at: z.iso.datetime(), buyer: z.string(), reply: z.string() });
export type Source = z.infer<typeof sourceSchema>;

const proposalSchema = z
  .object({
    id: z.int(),
    version: z.int().describe("Rises with every change, which must name it"),
    state: z.enum(["waiting", "accepted", "declined"]),
    kind: z.enum(ENTRY_KINDS),
    about: z.string().describe("Its products, brand, category or shop, and its topic, in words"),
    topic: z.string().nullable(),
    question: z.string(),
    text: z.string(),
    frequency: z.string().describe("How often it came up, in words"),
    sources: z.array(sourceSchema),
    outdated: sourceSchema.nullable().describe("An earlier answer that said otherwise"),
  })
  .openapi("Proposal");
export type Proposal = z.infer<typeof proposalSchema>;

const listSchema = pageOf(proposalSchema).extend({ total: z.int() });
export type ProposalList = z.infer<typeof listSchema>;

const listQuery = byShop.extend({
  limit: z.coerce.number().int().min(1).max(50).default(10),
  after: z
    .string()
    .regex(/^\d{1,9}-\d{1,15}$/)
    .optional(),
});

const decisionSchema = z.object({
  proposal: proposalSchema,
  entries: z.array(z.int()).describe("The entries that accepting it has added"),
  notes: notesSchema,
});
export type Decision = z.infer<typeof decisionSchema>;

const seenSchema = z.object({ version: z.int().min(1).describe("The version that was read") });

function asSource({ id, writtenAt, buyer, reply }: ProposalView["sources"][number]): Source {
  return { id, written_at: writtenAt.toISOString(), buyer, reply };
}

function asProposal(t: Messages, view: ProposalView): Proposal {
  const { id, version, state, kind, topic, question, answer: text, sources, outdated } = view;
  return {
    ...{ id, version, state, kind, topic, question, text },
    ...{
      about: [proposalScope(t, view), isTopic(topic) && t.knowledge.topic(topicText(t, topic))]
        .filter(Boolean)
        .join(" · "),
    },
    ...{ frequency: frequencyText(t, view) },
    ...{ sources: sources.map(asSource), outdated: outdated ? asSource(outdated) : null },
  };
}

const DECISIONS = {
  accept: [acceptProposal, "Save a proposal as knowledge, in the person's name"],
  decline: [declineProposal, "Turn a proposal down for good"],
} as const;

export function proposalRoutes(app: Backend) {
  const routes = describedRoutes();
  const middleware = needs(app, "decide");
  const responses = { 200: json(decisionSchema, "The proposal as it is now"), ...problems(404, 409, 422) };

  async function answerDecision(context: Context<SignedIn>, id: number, outcome: Decided) {
    const t = textsFor(context);
    if (outcome.refused) {
      const status = ({ fault: 422, owners_only: 403, decided: 409, changed: 409 } as const)[outcome.refused];
      throw problem(status, outcome.refused, whyNotDecided(t, outcome) ?? "");
    }
    const { entryIds, contradicts } = outcome;
    const proposal = asProposal(t, await proposalView(app, context.var.actor, id));
    const notes = notesOf(entryIds && acceptedText(t, entryIds), contradicts && `⚠️ ${t.learning.contradicts}`);
    return context.json({ proposal, entries: entryIds ?? [], notes }, 200);
  }

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/proposals", tags, operationId: "listProposals", middleware },
      summary: "The proposals that wait for this person, the most asked first",
      request: { query: listQuery },
      responses: { 200: json(listSchema, "A page"), ...problems(404) },
    }),
    async (context) => {
      const { shop, limit, after: cursor } = context.req.valid("query");
      const [asked = 0, id] = cursor?.split("-").map(Number) ?? [];
      const after = id === undefined ? undefined : { asked, id };
      const { proposals, total } = await listProposals(app, context.var.actor, shop, { limit: limit + 1, after });
      const last = proposals.length > limit && proposals[limit - 1];
      const items = proposals.slice(0, limit).map((view) => asProposal(textsFor(context), view));
      return context.json({ items, total, next: last ? `${last.asked}-${last.id}` : null }, 200);
    },
  );

  for (const [name, [decide, summary]] of Object.entries(DECISIONS)) {
    routes.openapi(
      createRoute({
        ...{
          method: "post",
          path: `/proposals/{id}/${name}`,
          tags,
          operationId: `${name}Proposal`,
          middleware,
          summary,
        },
        request: { params: byId, body: jsonBody(seenSchema) },
        responses,
      }),
      async (context) => {
        const seen = { ...context.req.valid("param"), ...context.req.valid("json") };
        return answerDecision(context, seen.id, await decide(app, context.var.actor, seen));
      },
    );
  }

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/proposals/{id}/reword", tags, operationId: "rewordProposal", middleware },
      summary: "Give a proposal another text, which still waits to be accepted",
      request: { params: byId, body: jsonBody(seenSchema.extend({ text: z.string().max(10_000) })) },
      responses,
    }),
    async (context) => {
      const { id } = context.req.valid("param");
      const { version, text } = context.req.valid("json");
      return answerDecision(context, id, await rewordProposal(app, context.var.actor, { id, version }, text));
    },
  );
  return routes;
}
