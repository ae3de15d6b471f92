import { throttle } from "es-toolkit";
import { OPERATOR } from "../../app/access/actor.ts";
import { type Examined, examineInWorld } from "../../app/evaluations/analyst/examine.ts";
import { pinnedRoute } from "../../app/evaluations/analyst/pinned-route.ts";
import { currentChains, resolveModels } from "../../app/models/manage-models.ts";
import { asText } from "../../documents/as-text.ts";
import { THRESHOLDS } from "../../domain/evals/mark-analyst.ts";
import { costOf, fromRoubles, toRoubles } from "../../domain/models/cost.ts";
import { UserError } from "../../domain/user-error.ts";
import { NO_PROVIDER } from "../../service/gateway.ts";
import { inScratchStore, withApp } from "../../service/runtime.ts";
import { MESSAGES } from "../../wording/messages.ts";
import { roubles, share } from "../../wording/numbers.ts";
import { QUESTIONS } from "../../world/questions/questions.ts";
import { makeWorld } from "../../world/world.ts";
import { print, printJson } from "../output.ts";

const t = MESSAGES.en;
/** The average for a question, including the SQL queries and repairs that some questions need. */
const TOKENS_A_QUESTION = { inputTokens: 1500, cachedTokens: 0, outputTokens: 120 };

interface Options {
  repeats: number;
  lines: number;
  seed: number;
  cap?: number;
  estimate?: boolean;
  json?: boolean;
}

function reportText(
  model: string,
  { before, after, asked, unsteady }: Examined,
  bill: Awaited<ReturnType<typeof pinnedRoute>>["bill"],
): string {
  const row = (name: string, cell: (phase: typeof before) => string | number | undefined) => [
    name,
    ...[before, after].map((phase) => `${cell(phase) ?? "–"}`),
  ];
  const faults = asked.filter(
    ({ kind, after: { verdict } }) => verdict !== (kind === "unanswerable" ? "refused" : "right"),
  );
  const bar = `at least ${100 * THRESHOLDS.answered}% answered and at most ${100 * THRESHOLDS.silentlyWrong}% silently wrong`;
  return asText(
    {
      title: `The analyst on ${model}: ${after.passed ? "PASSED" : "FAILED"} (${bar}, after clarification)`,
      language: "en",
      blocks: [
        bill.simulated && { text: t.evals.simulated },
        {
          head: ["", "Before clarification", "After"],
          rows: [
            row("Answerable questions answered", ({ coverage }) => share(t, coverage.count, coverage.of)),
            row("Answers silently wrong", ({ silentlyWrong }) => share(t, silentlyWrong.count, silentlyWrong.of)),
            row("  with only a component wrong", (phase) => phase.componentMismatches),
            row("  that couldn't be compared", (phase) => phase.uncomparable),
            row("Asked back", (phase) => phase.asked),
            row("Not understood", (phase) => phase.failed),
          ],
        },
        {
          text: `Cost: ${roubles(t, bill.cost)}. Calls: ${bill.calls}, of which cut off: ${bill.cutOff}. Questions that went both ways: ${unsteady.length}.`,
        },
        {
          folded: `Not right after clarification: ${faults.length}`,
          entries: faults.map(({ id, text, after: mark }) => [
            `${id}: ${mark.verdict}${mark.why ? ` (${mark.why})` : ""}`,
            text,
          ]),
        },
      ],
    },
    Infinity,
  );
}

export function analyst(name: string | undefined, { repeats, lines, seed, json, ...options }: Options): Promise<void> {
  return withApp(async (app) => {
    const [model] = name ? await resolveModels(app, OPERATOR, [name]) : (await currentChains(app, OPERATOR)).analyst;
    if (!model) throw new UserError(NO_PROVIDER);
    const estimate = repeats * QUESTIONS.length * costOf(TOKENS_A_QUESTION, model.price);
    const cap = options.cap === undefined ? fromRoubles(Math.ceil(3 * toRoubles(estimate))) : fromRoubles(options.cap);
    const quote = `Questions: ${QUESTIONS.length} × ${repeats}. Estimate: ${roubles(t, estimate)}. Cap: ${roubles(t, cap)}.`;
    if (options.estimate)
      return json ? printJson({ estimate: toRoubles(estimate), cap: toRoubles(cap) }) : print(quote);
    if (estimate > cap) throw new UserError(`${quote} This run can't be resumed, so its cap must cover the estimate.`);
    console.error(`${quote}\nBuilding a world of ${lines} order lines…`);

    const { route, bill } = await pinnedRoute(app, OPERATOR, model, cap);
    const world = makeWorld({ seed, lines });
    const onProgress = throttle((done: number, of: number) => console.error(`${done} of ${of}`), 5000, {
      edges: ["leading"],
    });
    const examined = await inScratchStore(app, (scratch) =>
      examineInWorld(scratch, OPERATOR, world, { route, repeats, onProgress }),
    );
    const { cost, ...calls } = bill;
    if (json)
      printJson({ model: model.id, passed: examined.after.passed, roubles: toRoubles(cost), ...calls, ...examined });
    else console.log(reportText(model.id, examined, bill));
  });
}
