import { InputFile } from "grammy";
import { z } from "zod";
import type { Refusal } from "../../app/act.ts";
import type { Backend } from "../../app/app.ts";
import { openAttachment } from "../../app/cases/details.ts";
import { claimOffer, decideClaim } from "../../app/claims/decisions.ts";
import { beginCaseEdit } from "../../app/inbox/case-decisions.ts";
import { caseItem } from "../../app/inbox/case-items.ts";
import { stayInQueue } from "../../app/inbox/queue.ts";
import { fitDecision } from "../../domain/claims/claim.ts";
import { isOneOf, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { standingText } from "../../wording/cases.ts";
import { defineInput, type TypedInput } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { keyboard, type Screen } from "../screen.ts";
import { openCase } from "../store/case-view.ts";
import { dropConfirmation, findConfirmation, saveConfirmation } from "../store/claim-confirmations.ts";
import { goPrivate, refuse, refuseTyped, say, sayAsking, show } from "../taps.ts";
import { CASE_BUTTONS, CLAIM_ACTION } from "../views/case-card-buttons.ts";
import { whereWhole } from "../views/case-card-text.ts";
import {
  amountScreen,
  CANCEL,
  type Choice,
  CLAIM_STEP,
  CONFIRM,
  commentLength,
  commentScreen,
  confirmationScreen,
  decisionOf,
  reasonScreen,
  type Step,
  suggestionOf,
} from "../views/claim-steps.ts";
import { onDraftCard } from "../views/draft-card-buttons.ts";
import { sendScreen } from "../views/send-draft-card.ts";
import { caseActSchema, settleCase, whyNot } from "./cases.ts";

const choiceSchema = caseActSchema.extend({ action: z.int(), reason: z.int(), amount: z.int() });
const AMOUNT = defineInput(onDraftCard("claimAmount"), choiceSchema);
const COMMENT = defineInput(onDraftCard("claimComment"), choiceSchema);

/** The chat's other taps wait while these are fetched. The rest, and videos, are on the pages. */
const PHOTOS_SENT = 5;

/** In hundredths, from such as «1 500,50 ₽». Undefined for anything else, such as "1,500". */
function typedAmount(text: string): number | undefined {
  const [, whole, fraction = ""] =
    /^(\d{1,9})(?:[.,](\d{1,2}))?(?:₽|р\.?|руб\.?|rub)?$/i.exec(text.replace(/\s/g, "")) ?? [];
  return whole === undefined ? undefined : Number(whole) * 100 + Number(fraction.padEnd(2, "0"));
}

/** Deciding a claim: an action, then what that action needs, then a confirmation. Only the last sends anything. */
export function claimsFeature(app: Backend, features: Features): void {
  async function stepOf(ctx: BotContext, choice: Choice): Promise<(Step & { refused?: undefined }) | Refusal> {
    const offer = await claimOffer(app, ctx.actor, choice);
    if (offer.refused) return offer;
    const action = offer.actions[choice.action];
    if (!action) return { refused: "decision_not_offered" };
    await stayInQueue(app, ctx.actor, choice);
    return { ...offer, choice, action, item: await caseItem(app, ctx.actor, choice.caseId) };
  }

  const turnDown = async (ctx: BotContext, choice: Choice, refusal: Refusal) =>
    refuseTyped(ctx, refusal, await whyNot(app, ctx, choice, refusal));

  /** Colleagues leave the claim alone while a person types. */
  async function askFor(ctx: BotContext, input: TypedInput<Choice>, choice: Choice, screen: Screen) {
    const act = { caseId: choice.caseId, revision: choice.revision };
    await sayAsking(app, ctx, screen, input, choice, act);
    await beginCaseEdit(app, ctx.actor, act);
  }

  /** Asks for the first thing that the action still lacks, or else for the confirmation. */
  async function advance(ctx: BotContext, step: Step, comment?: string): Promise<unknown> {
    const { t } = ctx;
    const { choice, action } = step;
    if (action.reasons.length > 1 && choice.reason === 0) return say(ctx, reasonScreen(t, step));
    if (action.amount && choice.amount === 0) return askFor(ctx, AMOUNT, choice, amountScreen(t, step));
    if (action.comment && comment === undefined)
      return askFor(ctx, COMMENT, choice, commentScreen(t, step, action.comment));
    const decision = fitDecision([action], decisionOf(step, comment));
    if (typeof decision === "string") return refuse(ctx, t.refusals[`decision_${decision}`]);
    await saveConfirmation(app, ctx.member.id, choice, decision);
    return say(ctx, confirmationScreen(t, step, decision));
  }

  features.button(CLAIM_ACTION, async (ctx, caseId, revision, action) => {
    const step = await stepOf(ctx, { caseId, revision, action, reason: 0, amount: 0 });
    return step.refused ? settleCase(app, ctx, { caseId, revision }, step) : advance(ctx, step);
  });

  features.button(CLAIM_STEP, async (ctx, caseId, revision, action, reason, amount, comment) => {
    const choice = { caseId, revision, action, reason, amount };
    const step = await stepOf(ctx, choice);
    if (step.refused) return turnDown(ctx, choice, step);
    return advance(ctx, step, { ask: undefined, none: "", model: suggestionOf(step) }[comment]);
  });

  features.input(AMOUNT, async (ctx, text, choice) => {
    const step = await stepOf(ctx, choice);
    if (step.refused) return turnDown(ctx, choice, step);
    const amount = typedAmount(text);
    const bounds = step.action.amount;
    if (amount && bounds && amount >= bounds.min && amount <= bounds.max)
      return advance(ctx, { ...step, choice: { ...choice, amount } });
    await refuse(ctx, ctx.t.caseCard.refusals.amount);
    return "again";
  });

  features.input(COMMENT, async (ctx, text, choice) => {
    const step = await stepOf(ctx, choice);
    if (step.refused) return turnDown(ctx, choice, step);
    const bounds = step.action.comment && commentLength(step.action.comment);
    if (bounds && (text.length < bounds.min || text.length > bounds.max))
      return refuseTyped(ctx, { refused: "length", ...bounds });
    return advance(ctx, step, text);
  });

  features.button(CONFIRM, async (ctx, caseId, revision, seen) => {
    const act = { caseId, revision };
    const decision = await findConfirmation(app, ctx.member.id, act, seen);
    const outcome = await (decision ? decideClaim(app, ctx.actor, act, decision) : claimOffer(app, ctx.actor, act));
    // A refused confirmation stays as it is, with the comment that was typed for it.
    if (outcome.refused) return refuse(ctx, await whyNot(app, ctx, act, outcome));
    if (!decision) return refuse(ctx, ctx.t.caseCard.refusals.confirmation);
    await dropConfirmation(app, ctx.member.id, caseId);
    // It turns into the claim's card, so that Undo is at hand in its few seconds.
    return settleCase(app, ctx, act, outcome, ctx.t.caseCard.decided);
  });

  features.button(CANCEL, async (ctx, caseId) => {
    const item = await caseItem(app, ctx.actor, caseId);
    await dropConfirmation(app, ctx.member.id, caseId);
    // A tap that came after the decision must not be told that nothing was sent.
    const words = ctx.t.caseCard;
    if (!isOneOf(item.state, WITH_PERSON)) return refuse(ctx, words.refusals.movedOn(standingText(ctx.t, item)));
    return show(ctx, { body: words.cancelled, buttons: keyboard() });
  });

  features.button(CASE_BUTTONS.photos, async (ctx, caseId) => {
    const { t, api } = ctx;
    const { item, url } = await openCase(app, ctx.actor, caseId);
    const to = await goPrivate(ctx);
    const kinds = item.claim?.attachments ?? [];
    const images = kinds.flatMap((kind, index) => (kind === "image" ? index : [])).slice(0, PHOTOS_SENT);
    const caption = t.draftCard.buyersPhotos(oneLine(item.product, 60) || t.draftCard.claim);
    let sent = 0;
    for (const index of images) {
      try {
        const file = await openAttachment(app, ctx.actor, { caseId, index });
        if ("missing" in file) continue;
        await api.sendPhoto(to.chatId, new InputFile(file.bytes, "photo.jpg"), { caption, disable_notification: true });
        sent++;
      } catch (err) {
        app.log.warn({ caseId, err }, "a claim's photo was not sent");
      }
    }
    if (sent < kinds.length)
      await sendScreen(api, to, { body: `${t.caseCard.notShown(kinds.length - sent)} ${whereWhole(t, url)}` });
  });
}
