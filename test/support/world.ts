import { asPlanned } from "../../src/domain/analyst/meaning.ts";
import { UNPLANNED } from "../../src/domain/prompts/analyst.ts";
import { QUESTIONS } from "../../src/world/questions/questions.ts";

const REASONS = { no_such_data: "other", causal: "causal", forecast: "forecast" };

/** A script for the stand-in model that gives each question its right plan or query, as `change` leaves it. */
export const oracle =
  (change = (planned) => planned) =>
  ({ prompt, instructions }) => {
    const question = QUESTIONS.find(({ text }) => text === JSON.parse(prompt).вопрос);
    if (instructions.includes("SELECT")) return { text: JSON.stringify({ sql: question.sql }) };
    const planned = question.plan
      ? asPlanned(question.plan)
      : {
          ...UNPLANNED,
          action: question.sql ? "sql" : "refuse",
          period: question.period,
          reason: REASONS[question.why],
        };
    return { text: JSON.stringify(change(planned, question)) };
  };
