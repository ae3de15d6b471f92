import { isEqual } from "es-toolkit";
import type { OpenChoice, Outcome } from "../../../domain/analyst/outcome.ts";
import { choicesOf, METRICS } from "../../../domain/metrics/catalogue.ts";
import { CHOICES, type Choice, DEFAULT_DEFINITIONS, type Definitions } from "../../../domain/metrics/choices.ts";
import type { MetricPlan } from "../../../domain/metrics/plan.ts";
import { Refused } from "../../../domain/metrics/result.ts";
import { type AskerData, Measurement } from "../metrics/measure.ts";
import type { Good } from "../metrics/scope.ts";

/** Undefined for definitions that the data can't meet. */
const possibly = <Value>(attempt: Promise<Value>) =>
  attempt.catch((error) => (error instanceof Refused ? undefined : Promise.reject(error)));

/** Where the buyer's price is unknown and the choice is open, the first amount that is known stands in for it. */
async function workable(measurement: Measurement, settled: Partial<Definitions>) {
  const base = { ...DEFAULT_DEFINITIONS, ...settled };
  for (const money of settled.money ? [settled.money] : CHOICES.money) {
    const figure = await possibly(measurement.preview({ ...base, money }));
    if (figure) return { definitions: { ...base, money }, figure };
  }
  return { definitions: base };
}

/** The open choices that change the answer, each with the figure under every option that the data can meet. */
async function openChoices(
  measurement: Measurement,
  settled: Partial<Definitions>,
  { definitions, figure }: Awaited<ReturnType<typeof workable>>,
) {
  const open: OpenChoice[] = [];
  if (!figure) return open;
  /** Equal totals can hide a difference: in the steps of time, or in a further choice that an option brings with it. */
  const matters = async (choice: Choice, others: Definitions[]) => {
    if (choice !== "returnsBy" && choice !== "orders") return false;
    const [first, ...rest] = await Promise.all(others.map((one) => measurement.steps(one)));
    if (rest.some((steps) => !isEqual(steps, first))) return true;
    if (choice === "orders" || settled.immature) return false;
    const matured = await possibly(
      measurement.preview({ ...definitions, returnsBy: "order_date", immature: "leave_out" }),
    );
    return matured !== undefined && !isEqual(matured, figure);
  };
  for (const choice of choicesOf(METRICS[measurement.plan.metric], definitions).filter((name) => !settled[name])) {
    const tried = await Promise.all(
      CHOICES[choice].map(async (option) => {
        const under = { ...definitions, [choice]: option };
        const found = option === definitions[choice] ? figure : await possibly(measurement.preview(under));
        return found ? [{ option, under, found }] : [];
      }),
    );
    const options = tried.flat();
    if (
      options.some(({ found }) => !isEqual(found, figure)) ||
      (await matters(
        choice,
        options.map(({ under }) => under),
      ))
    ) {
      open.push({ choice, options: options.map(({ option, found }) => ({ option, ...found })) });
    }
  }
  return open;
}

export function refusedOutcome(error: unknown): Outcome {
  if (!(error instanceof Refused)) throw error;
  return { kind: "refused", refusal: error.refusal, offers: error.offers };
}

async function answerOf(measurement: Measurement, definitions: Definitions): Promise<Outcome> {
  const result = await measurement.result(definitions);
  if (result.blind) throw measurement.noData(result);
  return { kind: "answer", result };
}

/** A plan's answer for one product. It asks nothing: an open choice takes its default, which the result names. */
export function calculateFor(askerData: AskerData, good: Good, plan: MetricPlan, saved: Partial<Definitions>) {
  return Measurement.of(askerData, plan, [good])
    .then(async (measurement) => answerOf(measurement, (await workable(measurement, saved)).definitions))
    .catch(refusedOutcome);
}

/** A plan's answer, or the choices that must be settled first. What the question states outranks what is saved. */
export async function calculate(askerData: AskerData, plan: MetricPlan, saved: Partial<Definitions>): Promise<Outcome> {
  try {
    const measurement = await Measurement.of(askerData, plan);
    const settled = { ...saved, ...plan.stated };
    const base = await workable(measurement, settled);
    const open = await openChoices(measurement, settled, base);
    if (open.length > 0) return { kind: "choices", open };
    return await answerOf(measurement, base.definitions);
  } catch (error) {
    return refusedOutcome(error);
  }
}
