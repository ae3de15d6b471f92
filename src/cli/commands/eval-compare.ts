import { existsSync } from "node:fs";
import { OPERATOR } from "../../app/access/actor.ts";
import { type Compared, type Comparing, compareFiles, compareRuns } from "../../app/evaluations/comparisons.ts";
import { UserError } from "../../domain/user-error.ts";
import { print, printJson } from "../output.ts";

const isRun = (written: string) => /^\d{1,12}$/.test(written) && !existsSync(written);

async function compared(a: string, b: string, options: Comparing): Promise<Compared> {
  if (isRun(a) !== isRun(b)) throw new UserError("Name two runs by their ids, or two files.");
  if (!isRun(a)) return compareFiles(a, b, options);
  // Files need no store.
  const { withApp } = await import("../../service/runtime.ts");
  return withApp((app) => compareRuns(app, OPERATOR, Number(a), Number(b), options));
}

export async function compare(a: string, b: string, options: Comparing & { json?: boolean }): Promise<void> {
  const result = await compared(a, b, options);
  if (options.json) return printJson(result);
  const { MESSAGES } = await import("../../wording/messages.ts");
  const { comparisonLines } = await import("../../wording/models.ts");
  const { needed, unpaired, style, models } = result;
  print(
    models ? `A is run ${a} (${models[0]}), and B is run ${b} (${models[1]}).` : `A is ${a}, and B is ${b}.`,
    ...comparisonLines(MESSAGES.en, result, Infinity),
    `Telling a difference of ${Number((100 * needed.difference).toFixed(1))} points from none needs about ${needed.cases} cases.`,
    ...(unpaired > 0 ? [`Left out, as only one run has answered them: ${unpaired} cases.`] : []),
    ...style.map(({ judge, a: ours, b: theirs, verdict }) => {
      const scores = `${ours.toFixed(2)} against ${theirs.toFixed(2)}`;
      return verdict === "worse"
        ? `Warning: by ${judge}, A's style is worse (${scores}). Read some replies before switching.`
        : `Style by ${judge}: ${scores}.`;
    }),
  );
}
