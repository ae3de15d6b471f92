import { FormattedString } from "@grammyjs/parse-mode";
import { chunk, isEqual } from "es-toolkit";
import type { Backend } from "../../../app/app.ts";
import { loadSwitchboard } from "../../../app/evaluations/switchboard.ts";
import { listModels } from "../../../app/models/manage-models.ts";
import { routeHistory, setRoute, storedRoutes, undoRoute } from "../../../app/models/switch-routes.ts";
import { MODEL_TROUBLE } from "../../../app/models/troubles.ts";
import { isNote } from "../../../domain/evals/evidence.ts";
import { rateOf } from "../../../domain/evals/scores.ts";
import { LONGEST_CHAIN, TASKS, type Task, withModelAt } from "../../../domain/models/routing.ts";
import { UserError } from "../../../domain/user-error.ts";
import {
  chainText,
  changeLine,
  healthMark,
  previewText,
  scoreText,
  shortName,
  taskText,
  withProvider,
} from "../../../wording/models.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, paged } from "../../screen.ts";
import { refuse, show } from "../../taps.ts";
import {
  CATALOGUE,
  COSTS,
  EVALUATE,
  forAdmins,
  idsOf,
  keysOf,
  keysPart,
  MODELS,
  MODELS_PER_PAGE,
  TASK,
  taskPart,
} from "./buttons.ts";

const PICK = defineButton(forAdmins("modelPick"), taskPart, wholeNumber, wholeNumber);
const PREVIEW = defineButton(forAdmins("routeSee"), taskPart, keysPart);
/** These two carry the id of the last change that the admin saw. */
const SWITCH = defineButton(forAdmins("routeSet"), taskPart, keysPart, wholeNumber);
const UNDO = defineButton(forAdmins("routeUndo"), taskPart, wholeNumber);
const HISTORY = defineButton(forAdmins("routeLog"));

const MOST_CHANGES = 12;

const paragraphs = (title: string, parts: string[][]) =>
  lines([FormattedString.b(title), ...parts.map((part) => lines(part))], "\n\n");

/** Each task's chain, and switching it. */
export function switchboardFeature(app: Backend, features: Features): void {
  async function showModels(ctx: BotContext): Promise<void> {
    const { t } = ctx;
    const { models: words } = t;
    const board = await loadSwitchboard(app, ctx.actor);
    const tasks = await Promise.all(TASKS.map(board.task));
    const parts = tasks.map(({ task, chain, warnings, fallbacks }) => {
      const named = (id: string) => {
        const tested = board.evidence.latest(task, id);
        return tested ? `${shortName(id)} ${scoreText(t, tested.score)}` : shortName(id);
      };
      const doubts = warnings.filter((warning) => !isNote(warning)).length;
      return [
        `${healthMark(chain[0])} ${words.tasks[task]}${doubts > 0 ? ` · ⚠️ ${doubts}` : ""}`,
        chainText(t, board.routes[task], named),
        ...(fallbacks > 0 ? [words.fallbacks(`${fallbacks}`)] : []),
      ];
    });
    await show(ctx, {
      body: paragraphs(words.title, [...parts, words.legend]),
      buttons: keyboard(
        ...chunk(
          TASKS.map((task) => TASK.labelled(words.tasks[task], task)),
          2,
        ),
        [EVALUATE.labelled(words.buttons.evaluate, "0", 0), CATALOGUE.labelled(words.buttons.catalogue, 0)],
        [HISTORY.labelled(words.buttons.history), COSTS.labelled(words.buttons.costs, "task", "30")],
      ),
    });
  }

  async function showTask(ctx: BotContext, task: Task, news?: string): Promise<void> {
    const { t, member } = ctx;
    const { buttons, place, tasks } = t.models;
    const board = await loadSwitchboard(app, ctx.actor);
    const standing = await board.task(task);
    const { chain, recommended, lastChange } = standing;
    const advised =
      recommended && !isEqual(recommended.chain, board.routes[task]) && keysOf(board.catalogue, recommended.chain);
    await show(ctx, {
      body: paragraphs(tasks[task], [...(news ? [[news]] : []), ...taskText(t, standing, member.timeZone)]),
      buttons: keyboard(
        ...chunk(
          chain.map((_, at) => PICK.labelled(buttons.change(place(at)), task, at, 0)),
          2,
        ),
        [
          chain.length < LONGEST_CHAIN &&
            board.choosable.length > chain.length &&
            PICK.labelled(buttons.add, task, chain.length, 0),
        ],
        [!!advised && PREVIEW.labelled(buttons.recommended, task, advised)],
        [lastChange && UNDO.labelled(buttons.undo, task, lastChange.id)],
        [MODELS.labelled(t.buttons.back)],
      ),
    });
  }

  async function change(ctx: BotContext, task: Task, done: string, switching: ReturnType<typeof setRoute>) {
    const { models: words } = ctx.t;
    try {
      const outcome = await switching;
      await showTask(ctx, task, typeof outcome === "string" ? words[outcome] : `✅ ${done}`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      await refuse(ctx, words.unavailable);
    }
  }

  features.command({ ...forAdmins("models"), describe: (t) => t.models.commands.models }, showModels);
  features.button(MODELS, showModels);
  features.button(TASK, (ctx, task) => showTask(ctx, task));

  features.button(PICK, async (ctx, task, place, page) => {
    const { t } = ctx;
    const { catalogue, choosable, evidence, routes } = await loadSwitchboard(app, ctx.actor);
    const chain = routes[task];
    if (place > chain.length || place >= LONGEST_CHAIN) return refuse(ctx, t.refusals.stale_button);
    const to = (label: string, ids: string[]) => PREVIEW.labelled(label, task, keysOf(catalogue, ids));
    const rows = choosable
      .filter(({ id }) => (place < chain.length ? id !== chain[place] : !chain.includes(id)))
      .map(({ id }) => ({ id, score: evidence.latest(task, id)?.score }))
      .sort((a, b) => (b.score ? rateOf(b.score) : -1) - (a.score ? rateOf(a.score) : -1))
      .map(({ id, score }) => [
        to(score ? `${scoreText(t, score)} · ${withProvider(id)}` : withProvider(id), withModelAt(chain, place, id)),
      ]);
    await show(ctx, {
      body: t.models.choose(t.models.tasks[task], t.models.place(place)),
      buttons: keyboard(
        ...paged(rows, page, MODELS_PER_PAGE, (other) => PICK.data(task, place, other)),
        [place > 0 && place < chain.length && to(t.models.buttons.remove, chain.toSpliced(place, 1))],
        [TASK.labelled(t.buttons.back, task)],
      ),
    });
  });

  features.button(PREVIEW, async (ctx, task, keys) => {
    const { t } = ctx;
    // Read first, so that a change made while this screen is drawn makes its button stale.
    const [last] = await routeHistory(app, ctx.actor, task, 1);
    const board = await loadSwitchboard(app, ctx.actor);
    const chain = idsOf(board.catalogue, keys);
    if (chain.length === 0) return refuse(ctx, t.refusals.stale_button);
    const preview = board.preview(task, chain);
    const { uncompared } = preview;
    await show(ctx, {
      body: paragraphs(t.models.tasks[task], previewText(t, preview)),
      buttons: keyboard(
        [SWITCH.labelled(t.models.buttons.confirm, task, keys, last?.id ?? 0)],
        [
          uncompared.length > 0 &&
            EVALUATE.labelled(t.models.buttons.evaluate, keysOf(board.catalogue, uncompared.slice(0, 2)), 0),
        ],
        [TASK.labelled(t.buttons.back, task)],
      ),
    });
  });

  features.button(SWITCH, async (ctx, task, keys, seen) => {
    const chain = idsOf(await listModels(app, ctx.actor), keys);
    if (chain.length === 0) return refuse(ctx, ctx.t.refusals.stale_button);
    await change(ctx, task, ctx.t.models.switched, setRoute(app, ctx.actor, task, chain, seen));
  });
  features.button(UNDO, (ctx, task, seen) =>
    change(ctx, task, ctx.t.models.undone, undoRoute(app, ctx.actor, task, seen)),
  );

  features.button(HISTORY, async (ctx) => {
    const { t, member } = ctx;
    const changes = await routeHistory(app, ctx.actor, undefined, MOST_CHANGES);
    const parts = changes.map((one) => [t.models.tasks[one.task], changeLine(t, one, member.timeZone)]);
    await show(ctx, {
      body: paragraphs(t.models.buttons.history, parts.length > 0 ? parts : [[t.models.noChanges]]),
      buttons: keyboard([MODELS.labelled(t.buttons.back)]),
    });
  });

  features.notice(MODEL_TROUBLE, async ({ t, actor }, { model, cause, on = "" }) => {
    const routes = await storedRoutes(app, actor);
    const tasks = TASKS.flatMap((task) => (routes[task].includes(model) ? t.models.tasks[task] : []));
    const body = lines([
      `⚠️ ${t.models.troubles[cause](model, on)}`,
      tasks.length > 0 && t.models.routedFor(tasks.join(", ")),
    ]);
    return { body, buttons: keyboard([MODELS.labelled(t.models.buttons.open)]) };
  });
}
