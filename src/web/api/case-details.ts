// What the details of a chat or a claim have beyond a review's.

import { z } from "@hono/zod-openapi";
import { compact } from "es-toolkit";
import type { Actor } from "../../app/access/actor.ts";
import { currentMember } from "../../app/access/members.ts";
import { returnsRecord } from "../../app/analytics/products/returns-record.ts";
import type { Backend } from "../../app/app.ts";
import { caseDetails } from "../../app/cases/details.ts";
import { caseItem } from "../../app/inbox/case-items.ts";
import type { Attachment } from "../../domain/cases/case.ts";
import { may } from "../../domain/people.ts";
import { BEING_DRAFTED, isOneOf, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { deadlineText, decisionLabel, priceText, recordLines, standingText } from "../../wording/cases.ts";
import type { Messages } from "../../wording/messages.ts";
import { attachmentUrl } from "./attachments.ts";
import { caseItemId } from "./item.ts";

const attachmentsSchema = z.array(z.object({ kind: z.enum(["image", "video", "file"]), url: z.string() }));

const messageSchema = z.object({
  id: z.int(),
  author: z.enum(["buyer", "seller", "marketplace"]),
  ours: z.boolean().describe("It was sent through Otklik"),
  at: z.iso.datetime(),
  text: z.string().describe("With personal data hidden"),
  attachments: attachmentsSchema,
});

export const caseSchema = z.object({
  deadline: z.string().nullable().describe("In words that say how sure it is. Null once nothing is awaited"),
  order: z.object({ id: z.string(), size: z.string().nullable(), price: z.string().nullable() }).nullable(),
  thread: z
    .object({
      messages: z.array(messageSchema).describe("Oldest first"),
      omitted: z.int().describe("How many earlier messages are left out"),
    })
    .nullable()
    .describe("The chat itself, or the chat of a claim's order"),
  counterpart: z
    .object({ id: z.string(), state: z.string().describe("In words") })
    .nullable()
    .describe("The order's claim for a chat, and its chat for a claim"),
  attachments: attachmentsSchema.describe("A claim's own"),
  summary: z.string().nullable().describe("Of a claim, by a model"),
  record: z.array(z.string()).describe("How often a claim's product comes back"),
  may_decide: z.boolean().describe("False on a claim for a manager who was not given that right"),
  deciders: z.array(z.string()).describe("The names of those who may decide a claim"),
});
export type CaseDetails = z.infer<typeof caseSchema>;

const linked = (kinds: readonly Attachment["kind"][], caseId: number, messageId?: number) =>
  kinds.map((kind, index) => ({ kind, url: attachmentUrl({ caseId, messageId, index }) }));

export async function detailsOfCase(app: Backend, actor: Actor, t: Messages, caseId: number) {
  const [item, member, { card, used, history, thread, counterpart, deciders }] = await Promise.all([
    caseItem(app, actor, caseId),
    currentMember(app, actor),
    caseDetails(app, actor, caseId),
  ]);
  const { claim, state, orderId } = item;
  const record = claim && (await returnsRecord(app, actor, caseId));
  const timeText = (moment: Date) =>
    moment.toLocaleString(t.reports.locale, {
      ...{ timeZone: member.timeZone, day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" },
    });
  const isAwaited = isOneOf(state, [...BEING_DRAFTED, ...WITH_PERSON, "dismissed"]);
  const { size = null, price } = thread?.order ?? {};

  const details: CaseDetails = {
    deadline: (isAwaited && deadlineText(t, item, timeText)) || null,
    order: orderId ? { id: orderId, size, price: price ? priceText(t, price) : null } : null,
    thread: thread
      ? {
          omitted: thread.omitted,
          messages: thread.messages.map(({ id, author, ours, text, sentAt, attachments }) => ({
            ...{ id, author, ours, text, at: sentAt.toISOString() },
            attachments: linked(attachments, thread.caseId, id),
          })),
        }
      : null,
    counterpart: counterpart ? { id: caseItemId(counterpart.id), state: standingText(t, counterpart) } : null,
    attachments: linked(claim?.attachments ?? [], caseId),
    summary: claim?.summary || null,
    record: record ? recordLines(t, record) : [],
    may_decide: !claim || may(member, "refund"),
    deciders,
  };
  const steps = history.map(({ createdAt, event, personName, model, text, decision }) => ({
    ...{ at: createdAt.toISOString(), event, by: personName ?? model, text: decision?.comment || text || null },
    title: compact([t.cases.events[event], decision && claim && decisionLabel(t, decision, claim)]).join(": "),
  }));
  return { card, knowledge: used, history: steps, case: details };
}
