import { query } from "../../access/use-case.ts";
import { cardGaps, type GapScope } from "../../knowledge/facts/card-gaps.ts";
import { complaintGaps } from "../../knowledge/learning/complaint-gaps.ts";

/** The questions that cards don't answer, then the complaints that have no advice. */
export const openGaps = query("see", async (app, by, scope: GapScope) => [
  ...(await cardGaps(app, by, scope)).map((gap) => ({ ...gap, kind: "question" as const, topic: null })),
  ...(await complaintGaps(app, by, scope)).map((gap) => ({ ...gap, kind: "complaint" as const })),
]);
export type Gap = Awaited<ReturnType<typeof openGaps>>[number];
