import { FormattedString } from "@grammyjs/parse-mode";
import type { Preflight } from "../../../app/studies/preflight.ts";
import type { Protocol } from "../../../domain/studies/protocol.ts";
import type { Problem } from "../../../domain/studies/standing.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import type { Messages } from "../../../wording/messages.ts";
import { nameFor } from "../../../wording/models.ts";
import { roubles } from "../../../wording/numbers.ts";
import { lines } from "../../screen.ts";

export function problemText(t: Messages, problem: Problem): string {
  const { problems } = t.studies;
  if (problem.kind === "unconfirmed") return problems.unconfirmed(problem.systems.join(", "));
  if (problem.kind === "budget_too_small") return problems.budget_too_small(roubles(t, problem.least));
  return problem.kind === "workspace_budget"
    ? problems.workspace_budget(roubles(t, problem.left))
    : `${problem.system}: ${nameFor(t, problem.kind)}`;
}

/** What will be sent, to whom and for how much. */
export function quoteText(t: Messages, protocol: Protocol, checked: Preflight): FormattedString {
  const { setup, kinds } = t.studies;
  const sent =
    protocol.kind === "visibility"
      ? protocol.queries.map(({ text }) => text)
      : [
          protocol.task,
          ...protocol.offers.map(
            ({ name, fields }) =>
              `${name}: ${Object.entries(fields)
                .map(([field, value]) => `${field} ${value ?? "?"}`)
                .join(", ")}`,
          ),
        ];
  return lines(
    [
      FormattedString.b(`${kinds[protocol.kind]}: ${protocol.name}`),
      protocol.kind === "visibility" &&
        oneLine(protocol.brands.map(({ name, ambiguous }) => `${name}${ambiguous ? "*" : ""}`).join(", "), 400),
      lines([
        ...sent.slice(0, 12).map((text) => `• ${oneLine(text, protocol.kind === "order" ? 400 : 150)}`),
        sent.length > 12 && t.analyst.andMore(sent.length - 12),
      ]),
      lines([
        setup.quote(checked.answers, roubles(t, checked.estimate)),
        checked.assumed.length > 0 && setup.assumed,
        !!protocol.every_days && setup.schedule(protocol.every_days),
      ]),
      ...checked.problems.map((problem) => problemText(t, problem)),
    ],
    "\n\n",
  );
}
