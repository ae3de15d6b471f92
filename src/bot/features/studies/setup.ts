import { xor } from "es-toolkit";
import { z } from "zod";
import type { Backend } from "../../../app/app.ts";
import { fingerprint } from "../../../app/fingerprint.ts";
import { launchStudy } from "../../../app/studies/control.ts";
import { checkProtocol } from "../../../app/studies/preflight.ts";
import {
  dropStudySetup,
  productOffers,
  saveStudySetup,
  studySetup,
  systemsOnOffer,
} from "../../../app/studies/setups.ts";
import { dayIn } from "../../../domain/days.ts";
import { LARGEST_BUDGET_ROUBLES } from "../../../domain/models/budget.ts";
import { fromRoubles, toRoubles } from "../../../domain/models/cost.ts";
import { may } from "../../../domain/people.ts";
import type { StudySetup } from "../../../domain/studies/decisions.ts";
import { ORDER_LIMITS } from "../../../domain/studies/order/offers.ts";
import { offersFromText } from "../../../domain/studies/order/read-offers.ts";
import { parseProtocol, STUDY_LIMITS } from "../../../domain/studies/protocol.ts";
import { brandsFromText, protocolFrom, typedLines } from "../../../domain/studies/setup.ts";
import { brandsSchema } from "../../../domain/studies/visibility/brands.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { UserError } from "../../../domain/user-error.ts";
import type { Messages } from "../../../wording/messages.ts";
import { shortName } from "../../../wording/models.ts";
import { roubles } from "../../../wording/numbers.ts";
import { defineButton, defineInput, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, ticked } from "../../screen.ts";
import { ask, refuse, show } from "../../taps.ts";
import { forAnalysts } from "../analyst/screens.ts";
import { NEW, showStudy } from "./overview.ts";
import { quoteText } from "./quote.ts";

const STEPS = ["brands", "queries", "own", "rivals", "task"] as const;
type Step = (typeof STEPS)[number];

const digest = z.string().regex(/^\w{1,12}$/);
const TYPED = defineInput(forAnalysts("studyText"), z.object({ step: z.enum(STEPS) }));
/** A product by a digest of its title, or `0` to type one. */
const PRODUCT = defineButton(forAnalysts("studyCard"), digest);
const TUNE = defineButton(
  { ...forAnalysts("studyTune"), once: true },
  z.enum(["system", "times", "days"]),
  wholeNumber,
);
/** The budget in roubles, and a digest of the setup that it was quoted for. */
const START = defineButton(
  forAnalysts("studyGo"),
  wholeNumber.pipe(z.int().min(1).max(LARGEST_BUDGET_ROUBLES)),
  digest,
);

const TIMES = [1, 3, 5];
const DAYS = [0, 7, 30];
const MOST_PRODUCTS = 10;
/** Chat messages are short, and so the protocol's own limits are never reached. */
const MOST_QUERIES = 50;

/** What typed text adds to a setup, or why it can't be taken. */
function read(t: Messages, step: Step, text: string, setup: StudySetup): Partial<StudySetup> | string {
  const { setup: words } = t.studies;
  if (step === "task") return text.length <= ORDER_LIMITS.task ? { task: text } : words.badTask(ORDER_LIMITS.task);
  if (step === "brands") {
    const { data: brands } = brandsSchema.safeParse(brandsFromText(text));
    return brands ? { brands } : words.badBrands;
  }
  if (step === "queries") {
    const queries = typedLines(text);
    const fit =
      queries.length > 0 &&
      queries.length <= MOST_QUERIES &&
      queries.every(({ length }) => length <= STUDY_LIMITS.query);
    return fit ? { queries } : words.badQueries(MOST_QUERIES, STUDY_LIMITS.query);
  }
  const typed = offersFromText(text);
  if ("error" in typed)
    return `${words.offerErrors[typed.error.code]}${"line" in typed.error ? `: «${typed.error.line}»` : "."}`;
  const { offers } = typed;
  if (offers.length > (step === "own" ? 1 : ORDER_LIMITS.offers - 1)) return `${words.offerErrors.too_many_offers}.`;
  if (step === "own") return { own: offers[0] };
  return offers.some(({ name }) => name.toLowerCase() === setup.own?.name.toLowerCase())
    ? `${words.offerErrors.repeated_name}.`
    : { rivals: offers };
}

/** Putting a study together from the shop's brands and cards, and agreeing to its price. */
export function setupFeature(app: Backend, features: Features): void {
  function protocolOf({ t, member }: BotContext, setup: StudySetup, budget: number) {
    return parseProtocol(
      protocolFrom(setup, budget, { source: t.studies.setup.typedSource, date: dayIn(member.timeZone, new Date()) }),
    );
  }

  async function askFor(ctx: BotContext, step: Step, setup: StudySetup): Promise<void> {
    const { setup: words } = ctx.t.studies;
    const offers = await productOffers(app, ctx.actor);
    const goods = offers.titles.map(
      (title) =>
        title
          .split(/[«,"(]/)[0]
          ?.trim()
          .toLowerCase() ?? "",
    );
    const examples = {
      brands: words.brandsExample(offers.brands[0] ?? offers.shops[0] ?? "…"),
      queries: [...new Set(goods)].slice(0, 5).map(words.queryExample).join("\n"),
      rivals: [
        words.rivalName,
        ...Object.keys(setup.own?.fields ?? {})
          .slice(0, 20)
          .map((field) => `${field}: `),
      ].join("\n"),
    };
    const current = step === "own" || step === "task" ? undefined : examples[step];
    await ask(
      app,
      ctx,
      TYPED,
      { step },
      { text: step === "own" ? words.typeOwn : words[step], hint: words.hint, current, currentTitle: words.toCopy },
    );
  }

  async function showQuote(ctx: BotContext, setup: StudySetup): Promise<void> {
    const { t, member } = ctx;
    const { setup: words, buttons } = t.studies;
    const checkedFor = (budget: number) => checkProtocol(app, ctx.actor, protocolOf(ctx, setup, budget), null);
    const systems = (await systemsOnOffer(app, ctx.actor)).map((id, at) => [
      TUNE.labelled(
        ticked(setup.systems.includes(id), `${id.startsWith("openrouter:") ? "🌍 " : ""}${shortName(id)}`),
        "system",
        at,
      ),
    ]);
    if (setup.systems.length === 0) return show(ctx, { body: words.systems, buttons: keyboard(...systems) });

    const rough = await checkedFor(0.01);
    const least = Math.max(
      0,
      ...rough.problems.map((problem) => (problem.kind === "budget_too_small" ? problem.least : 0)),
    );
    const budget = Math.min(Math.max(Math.ceil(toRoubles(1.5 * rough.estimate + least)), 1), LARGEST_BUDGET_ROUBLES);
    const checked = await checkedFor(budget);
    const price = roubles(t, fromRoubles(budget));
    const label = !checked.abroad
      ? buttons.start(price)
      : may(member, "manage")
        ? buttons.startAbroad(price)
        : buttons.askOwner;
    await show(ctx, {
      body: lines([quoteText(t, protocolOf(ctx, setup, budget), checked), words.systems], "\n\n"),
      buttons: keyboard(
        ...systems,
        setup.kind === "visibility" &&
          TIMES.map((times) =>
            TUNE.labelled(ticked(times === setup.repetitions, words.repetitions(times)), "times", times),
          ),
        setup.kind === "visibility" &&
          DAYS.map((days) => TUNE.labelled(ticked(days === setup.everyDays, words.schedule(days)), "days", days)),
        [
          checked.problems.every(({ kind }) => kind === "unconfirmed") &&
            START.labelled(label, budget, fingerprint(setup)),
        ],
      ),
    });
  }

  /** Saves a setup, and shows its next step. */
  async function proceed(ctx: BotContext, changed: StudySetup): Promise<void> {
    // As stored, since a button carries its digest.
    const setup = await saveStudySetup(app, ctx.actor, changed);
    const steps: Step[] = setup.kind === "visibility" ? ["brands", "queries"] : ["own", "rivals", "task"];
    const step = steps.find((one) => !setup[one]);
    const titles = step === "own" ? (await productOffers(app, ctx.actor)).titles.slice(0, MOST_PRODUCTS) : [];
    if (titles.length > 0) {
      const rows = titles.map((title) => [PRODUCT.labelled(oneLine(title, 45), fingerprint(title))]);
      return show(ctx, {
        body: ctx.t.studies.setup.own,
        buttons: keyboard(...rows, [PRODUCT.labelled(ctx.t.studies.buttons.typeIn, "0")]),
      });
    }
    if (step) return askFor(ctx, step, setup);
    await showQuote(ctx, setup).catch((error) =>
      error instanceof UserError ? refuse(ctx, error.message) : Promise.reject(error),
    );
  }

  async function withSetup<Result>(ctx: BotContext, use: (setup: StudySetup) => Promise<Result>) {
    const setup = await studySetup(app, ctx.actor);
    return setup ? use(setup) : refuse(ctx, ctx.t.refusals.stale_button);
  }

  features.button(NEW, async (ctx, kind) => {
    const [first] = await systemsOnOffer(app, ctx.actor);
    await (first
      ? proceed(ctx, { kind, systems: [first], repetitions: 3, everyDays: 0 })
      : refuse(ctx, ctx.t.studies.setup.noSystems));
  });
  features.input(TYPED, (ctx, text, { step }) =>
    withSetup(ctx, async (setup) => {
      const added = read(ctx.t, step, text, setup);
      if (typeof added !== "string") return proceed(ctx, { ...setup, ...added });
      await refuse(ctx, added);
      return "again";
    }),
  );
  features.button(PRODUCT, (ctx, wanted) =>
    withSetup(ctx, async (setup) => {
      const { titles, offerOf } = await productOffers(app, ctx.actor);
      const own = offerOf(titles.find((title) => fingerprint(title) === wanted) ?? "");
      await (own && Object.values(own.fields).some(Boolean)
        ? proceed(ctx, { ...setup, own })
        : askFor(ctx, "own", setup));
    }),
  );
  features.button(TUNE, (ctx, what, value) =>
    withSetup(ctx, async (setup) => {
      if (what === "times")
        return proceed(ctx, { ...setup, repetitions: TIMES.includes(value) ? value : setup.repetitions });
      if (what === "days") return proceed(ctx, { ...setup, everyDays: DAYS.includes(value) ? value : 0 });
      await proceed(ctx, {
        ...setup,
        systems: xor(setup.systems, (await systemsOnOffer(app, ctx.actor)).slice(value, value + 1)).slice(
          0,
          STUDY_LIMITS.systems,
        ),
      });
    }),
  );

  features.button(START, (ctx, budget, quoted) =>
    withSetup(ctx, async (setup) => {
      if (fingerprint(setup) !== quoted) return proceed(ctx, setup);

      // Gone first, so that a second tap starts nothing.
      await dropStudySetup(app, ctx.actor);
      const { study } = await launchStudy(app, ctx.actor, protocolOf(ctx, setup, budget));
      await showStudy(app, ctx, study.id);
    }),
  );
}
