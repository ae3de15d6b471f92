import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { Actor } from "../../../app/access/actor.ts";
import { listWorkspaces } from "../../../app/access/manage-workspaces.ts";
import {
  type Budgets,
  CAP_NEAR,
  CAP_REOPENED,
  draftHeld,
  ownBudgets,
  setCap,
  setCeiling,
  workspaceBudgets,
} from "../../../app/analytics/reports/caps.ts";
import type { Backend } from "../../../app/app.ts";
import { OUTDATED } from "../../../app/seen.ts";
import type { Purpose } from "../../../domain/models/budget.ts";
import { LARGEST_BUDGET_ROUBLES, levelOf, PURPOSES, parseRoubles } from "../../../domain/models/budget.ts";
import { fromRoubles } from "../../../domain/models/cost.ts";
import { may } from "../../../domain/people.ts";
import type { Messages } from "../../../wording/messages.ts";
import { roubles, whole } from "../../../wording/numbers.ts";
import { defineButton, defineInput, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, paged } from "../../screen.ts";
import { ask, refuse, say, show, warnIfOutdated } from "../../taps.ts";
import { titleOf } from "../workspaces.ts";

const purposePart = z.enum(PURPOSES);
const BUDGET = defineButton({ name: "budget", permission: "manage" });
const CAP = defineButton({ name: "cap", permission: "manage" }, purposePart);
const CAP_AMOUNT = defineInput({ name: "capAmount", permission: "manage" }, z.object({ purpose: purposePart }));
const DRAFT_HELD = defineButton({ name: "draftHeld", permission: "manage" }, wholeNumber);
const CEILING_LIST = defineButton({ name: "ceilingList", permission: "admin" }, wholeNumber);
const CEILINGS = defineButton({ name: "ceilings", permission: "admin" }, wholeNumber);
const CEILING = defineButton({ name: "ceiling", permission: "admin" }, wholeNumber, purposePart);
const CEILING_AMOUNT = defineInput(
  { name: "ceilingAmount", permission: "admin" },
  z.object({ workspaceId: z.int(), purpose: purposePart }),
);

const WORKSPACES_PER_PAGE = 10;
const MARKS = { within: "🟢", near: "🟡", reached: "⛔" };

const spentOf = (t: Messages, { spent, cap }: { spent: number; cap: number }) =>
  t.reports.outOf(roubles(t, spent), roubles(t, cap));

function heldPart(t: Messages, { held, mayDraft }: Budgets) {
  const { budget: words } = t.reports;
  return {
    text: held > 0 && lines([words.held(whole(t, held)), mayDraft && words.offer], " "),
    button: held > 0 && mayDraft && DRAFT_HELD.labelled(words.draft(whole(t, held)), held),
  };
}

async function refuseAmount(ctx: BotContext, most: number): Promise<"again"> {
  await refuse(ctx, ctx.t.reports.budget.badAmount(roubles(ctx.t, most)));
  return "again";
}

/** An owner's spending and caps. */
export function budgetFeature(app: Backend, features: Features): void {
  const budgetOf = async (actor: Actor, purpose: Purpose) => (await ownBudgets(app, actor)).byPurpose[purpose];

  async function showBudget(ctx: BotContext): Promise<void> {
    const { t } = ctx;
    const { budget: words } = t.reports;
    const budgets = await ownBudgets(app, ctx.actor);
    const standing = PURPOSES.map((purpose) => {
      const budget = budgets.byPurpose[purpose];
      return `${MARKS[levelOf(budget)]} ${words.purposes[purpose]}: ${spentOf(t, budget)}`;
    });
    const held = heldPart(t, budgets);
    await show(ctx, {
      body: lines([lines([FormattedString.b(words.title), ...standing]), words.about, held.text], "\n\n"),
      buttons: keyboard(
        [held.button],
        ...PURPOSES.map((purpose) => [CAP.labelled(words.change(words.purposes[purpose]), purpose)]),
        [may(ctx.member, "admin") && CEILING_LIST.labelled(words.ceilings, 0)],
      ),
    });
  }

  features.command({ name: "budget", permission: "manage", describe: (t) => t.reports.commands.budget }, showBudget);
  features.button(BUDGET, showBudget);

  features.button(CAP, async (ctx, purpose) => {
    const { budget: words } = ctx.t.reports;
    const { ceiling } = await budgetOf(ctx.actor, purpose);
    const text = words.ask(words.purposes[purpose], roubles(ctx.t, ceiling));
    await ask(app, ctx, CAP_AMOUNT, { purpose }, { text, hint: words.hint });
  });
  features.input(CAP_AMOUNT, async (ctx, text, { purpose }) => {
    const amount = parseRoubles(text);
    if (amount !== undefined && (await setCap(app, ctx.actor, purpose, fromRoubles(amount)))) return showBudget(ctx);
    return refuseAmount(ctx, (await budgetOf(ctx.actor, purpose)).ceiling);
  });

  features.button(DRAFT_HELD, async (ctx, offered) => {
    const { budget: words } = ctx.t.reports;
    const count = await draftHeld(app, ctx.actor, offered);
    await warnIfOutdated(ctx, count);
    if (count === OUTDATED) return showBudget(ctx);
    if (!count) return refuse(ctx, count === undefined ? words.stillOver : words.nothingHeld);
    await say(ctx, { body: words.drafting(whole(ctx.t, count)) });
  });

  features.notice(CAP_NEAR, async ({ t, actor }, { purpose, ...then }) => {
    const { budget: words } = t.reports;
    const now = await budgetOf(actor, purpose);
    const reached = then.spent >= then.cap;
    // A notice that was delayed by quiet hours may be out of date.
    if (now.cap !== then.cap || now.spent < then.spent || (!reached && now.spent >= now.cap)) return undefined;
    const news = (reached ? words.reached : words.warning)(words.purposes[purpose], spentOf(t, now));
    return {
      body: lines([news, purpose === "replies" ? reached && words.repliesStop : words.othersStop]),
      buttons: keyboard([BUDGET.labelled(words.open)]),
    };
  });
  features.notice(CAP_REOPENED, async ({ t, actor }) => {
    const { text, button } = heldPart(t, await ownBudgets(app, actor));
    return button ? { body: lines([t.reports.budget.reopened, text]), buttons: keyboard([button]) } : undefined;
  });
}

/** The admin's limits on each workspace's caps. */
export function ceilingsFeature(app: Backend, features: Features): void {
  async function showCeilings(ctx: BotContext, workspaceId: number): Promise<void> {
    const { t } = ctx;
    const { budget: words } = t.reports;
    const [workspace] = await listWorkspaces(app, ctx.actor, workspaceId);
    if (!workspace) return refuse(ctx, t.refusals.stale_button);
    const all = await workspaceBudgets(app, ctx.actor, workspaceId);
    await show(ctx, {
      body: lines([
        FormattedString.b(titleOf(t, workspace)),
        ...PURPOSES.map((one) =>
          words.ceiling(words.purposes[one], roubles(t, all[one].spent), roubles(t, all[one].ceiling)),
        ),
      ]),
      buttons: keyboard(
        ...PURPOSES.map((one) => [CEILING.labelled(words.changeCeiling(words.purposes[one]), workspaceId, one)]),
        [CEILING_LIST.labelled(t.buttons.back, 0)],
      ),
    });
  }

  features.button(CEILING_LIST, async (ctx, page) => {
    const { t } = ctx;
    const rows = (await listWorkspaces(app, ctx.actor)).map((one) => [CEILINGS.labelled(titleOf(t, one), one.id)]);
    await show(ctx, {
      body: t.reports.budget.aboutCeilings,
      buttons: keyboard(...paged(rows, page, WORKSPACES_PER_PAGE, CEILING_LIST.data), [
        BUDGET.labelled(t.buttons.back),
      ]),
    });
  });
  features.button(CEILINGS, showCeilings);

  features.button(CEILING, async (ctx, workspaceId, purpose) => {
    const { budget: words } = ctx.t.reports;
    const [workspace] = await listWorkspaces(app, ctx.actor, workspaceId);
    if (!workspace) return refuse(ctx, ctx.t.refusals.stale_button);
    const text = `${titleOf(ctx.t, workspace)}\n${words.askCeiling(words.purposes[purpose])}`;
    await ask(app, ctx, CEILING_AMOUNT, { workspaceId, purpose }, { text, hint: words.hint });
  });
  features.input(CEILING_AMOUNT, async (ctx, text, { workspaceId, purpose }) => {
    const amount = parseRoubles(text);
    if (amount === undefined || amount > LARGEST_BUDGET_ROUBLES) {
      return refuseAmount(ctx, fromRoubles(LARGEST_BUDGET_ROUBLES));
    }
    await setCeiling(app, ctx.actor, workspaceId, purpose, fromRoubles(amount));
    return showCeilings(ctx, workspaceId);
  });
}
