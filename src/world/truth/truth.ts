import type { Definitions } from "../../domain/metrics/choices.ts";
import type { BeyondQuestion, CatalogueQuestion } from "../questions/question.ts";
import type { World } from "../types.ts";
import { reckonBeyond } from "./beyond.ts";
import { reckonPlan } from "./plans.ts";
import type { Truth } from "./reckoning.ts";

type Asked = Pick<CatalogueQuestion, "plan"> | BeyondQuestion;

/** As `truthOf`, but each shop is made once for all the questions, which matters in a large world. */
export function truthsOf(world: World, asked: readonly { question: Asked; definitions: Definitions }[]): Truth[] {
  const reckonings = asked.map(({ question, definitions }) =>
    "plan" in question
      ? reckonPlan(world, question.plan, { ...definitions, ...question.plan.stated })
      : reckonBeyond(world, question),
  );
  for (const name of new Set(reckonings.flatMap(({ shops }) => shops))) {
    const events = world.shops.find((shop) => shop.name === name)?.events();
    if (!events) throw new Error(`The world has no shop "${name}"`);
    for (const reckoning of reckonings) if (reckoning.shops.includes(name)) reckoning.add(name, events);
  }
  return reckonings.map((reckoning) => reckoning.result());
}

/**
 * The right answer, from the raw events. What a plan states outranks the definitions, and a question beyond the
 * catalogue goes by the defaults. Whether a plan ought to be refused is not judged here.
 */
export function truthOf(world: World, question: Asked, definitions: Definitions): Truth {
  return truthsOf(world, [{ question, definitions }])[0] as Truth;
}
