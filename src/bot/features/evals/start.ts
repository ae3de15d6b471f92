import { FormattedString } from "@grammyjs/parse-mode";
import { chunk, xor } from "es-toolkit";
import { z } from "zod";
import type { Backend } from "../../../app/app.ts";
import { quoteEvaluation, startEvaluation } from "../../../app/evaluations/run-evaluations.ts";
import { BUILT_IN } from "../../../app/evaluations/sets.ts";
import { storedSets } from "../../../app/evaluations/stored-runs.ts";
import { listModels, resolveModels } from "../../../app/models/manage-models.ts";
import { kindOf, MOST_MODELS, SCOPES, type Scope, tasksIn } from "../../../domain/evals/scopes.ts";
import { SCORED_TASKS } from "../../../domain/evals/sets.ts";
import { LARGEST_BUDGET_ROUBLES } from "../../../domain/models/budget.ts";
import { fromRoubles, toRoubles } from "../../../domain/models/cost.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { UserError } from "../../../domain/user-error.ts";
import { withProvider } from "../../../wording/models.ts";
import { roubles, whole } from "../../../wording/numbers.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, paged, ticked } from "../../screen.ts";
import { refuse, show } from "../../taps.ts";
import { EVALUATE, forAdmins, idsOf, keysOf, keysPart, MODELS, MODELS_PER_PAGE } from "../models/buttons.ts";
import { RECENT, showProgress } from "./progress.ts";

const whatPart = z.enum(SCOPES);

const WHAT = defineButton(forAdmins("evalWhat"), keysPart);
/** The last part is the stored set, or 0 for the built-in one. */
const QUOTE = defineButton(forAdmins("evalQuote"), keysPart, whatPart, wholeNumber);
/** `QUOTE`'s parts, then the cap in roubles and the admin's last trial, so that a second tap pays for nothing. */
const START = defineButton(
  forAdmins("evalGo"),
  keysPart,
  whatPart,
  wholeNumber,
  wholeNumber.pipe(z.int().max(LARGEST_BUDGET_ROUBLES)),
  wholeNumber,
);

const MOST_SETS = 5;

/** Choosing what to evaluate, and agreeing to its price. */
export function startEvaluationFeature(app: Backend, features: Features): void {
  /** Undefined, with the reason told, when the choice no longer holds. */
  async function quoteOf(ctx: BotContext, keys: string, what: Scope, setId: number) {
    let why = ctx.t.models.unavailable;
    try {
      const models = await resolveModels(app, ctx.actor, idsOf(await listModels(app, ctx.actor), keys));
      if (models.length === 0) throw new UserError("No model is named");
      why = ctx.t.evals.chat.noCases;
      return await quoteEvaluation(app, ctx.actor, models, { kind: kindOf(what), setId, tasks: tasksIn(what) });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      await refuse(ctx, why);
      return undefined;
    }
  }

  features.button(EVALUATE, async (ctx, keys, page) => {
    const { t } = ctx;
    const { chat: words } = t.evals;
    const choosable = (await listModels(app, ctx.actor)).filter(({ obstacle }) => !obstacle);
    const chosen = idsOf(choosable, keys);
    const rows = choosable
      .filter(({ id }) => chosen.length < MOST_MODELS || chosen.includes(id))
      .map(({ id }) => [
        EVALUATE.labelled(ticked(chosen.includes(id), withProvider(id)), keysOf(choosable, xor(chosen, [id])), page),
      ]);
    await show(ctx, {
      body: lines([words.pick(MOST_MODELS), ...chosen.map((id) => `• ${id}`)]),
      buttons: keyboard(
        ...paged(rows, page, MODELS_PER_PAGE, (other) => EVALUATE.data(keys, other)),
        [
          chosen.length > 0
            ? WHAT.labelled(`${words.next} →`, keysOf(choosable, chosen))
            : RECENT.labelled(words.recent),
        ],
        [MODELS.labelled(t.buttons.back)],
      ),
    });
  });

  features.button(WHAT, async (ctx, keys) => {
    const { t } = ctx;
    await show(ctx, {
      body: t.evals.chat.what,
      buttons: keyboard(
        [QUOTE.labelled(t.evals.chat.allCases, keys, "all", 0)],
        ...chunk(
          SCORED_TASKS.map((task) => QUOTE.labelled(t.models.tasks[task], keys, task, 0)),
          2,
        ),
        [EVALUATE.labelled(t.buttons.back, keys, 0)],
      ),
    });
  });

  features.button(QUOTE, async (ctx, keys, what, setId) => {
    const { t } = ctx;
    const { chat: words } = t.evals;
    const quote = await quoteOf(ctx, keys, what, setId);
    if (!quote) return;
    const { plan, estimate, cap, lastTrial } = quote;
    const own = (await storedSets(app, ctx.actor, kindOf(what))).slice(0, MOST_SETS);
    const sets = own.length > 0 ? [{ id: 0, name: BUILT_IN }, ...own] : [];
    const { name = "", version = "" } = plan.runs[0]?.set ?? {};
    await show(ctx, {
      body: lines([
        FormattedString.b(what === "all" ? words.allCases : t.models.tasks[what]),
        ...plan.runs.map(({ model }) => `• ${model.id}`),
        t.evals.set(name, version),
        words.estimate(whole(t, plan.calls.length), roubles(t, estimate), roubles(t, cap)),
      ]),
      buttons: keyboard(
        [START.labelled(words.start(roubles(t, cap)), keys, what, setId, toRoubles(cap), lastTrial)],
        ...sets.map(({ id, name: other }) => [
          QUOTE.labelled(ticked(id === setId, oneLine(other, 40)), keys, what, id),
        ]),
        [WHAT.labelled(t.buttons.back, keys)],
      ),
    });
  });

  features.button(START, async (ctx, keys, what, setId, cap, lastTrial) => {
    const quote = await quoteOf(ctx, keys, what, setId);
    if (!quote) return;
    const started = await startEvaluation(app, ctx.actor, { ...quote, cap: fromRoubles(cap), lastTrial });
    await (started ? showProgress(app, ctx, started.trialId) : refuse(ctx, ctx.t.evals.chat.started));
  });
}
