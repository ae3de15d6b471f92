import { FormattedString } from "@grammyjs/parse-mode";
import type { AuditTrail } from "../../app/replies/audit.ts";
import { toRoubles } from "../../domain/models/cost.ts";
import { MODE_REASONS } from "../../domain/replies/reasons.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { dayAndTime } from "../../wording/dates.ts";
import type { Messages } from "../../wording/messages.ts";
import { reasonLine } from "../../wording/reasons.ts";
import { lines, MESSAGE_LIMIT, type Screen } from "../screen.ts";

const FRAME = 400;

function stepText(t: Messages, step: AuditTrail["steps"][number], timeZone: string): string {
  const { draft, checkedBy, personName } = step;
  const head = `${dayAndTime(step.createdAt, timeZone)} ${t.audit.events[step.event]}`;
  if (!draft) return personName ? `${head} · ${oneLine(personName, 40)}` : head;
  const author = draft.source === "template" ? t.audit.template : (draft.model ?? personName);
  const found = draft.flags.filter(({ kind }) => !MODE_REASONS.includes(kind)).map((flag) => reasonLine(t, flag));
  return [
    author ? `${head} · ${oneLine(author, 60)}` : head,
    draft.text && `«${oneLine(draft.text, 160)}»`,
    draft.text && t.audit.gates(checkedBy),
    ...(found.length > 0 ? found : [t.audit.passed]),
    step.state === "approved" &&
      (personName ? t.voice.template.approvedBy(oneLine(personName, 40)) : t.audit.automatic),
  ]
    .filter(Boolean)
    .join("\n");
}

/** The newest steps that fit into one message. */
export function auditScreen(t: Messages, trail: AuditTrail, timeZone: string): Screen {
  const steps = trail.steps
    .filter(({ event }) => event !== "drafting_started")
    .map((step) => stepText(t, step, timeZone));
  const whole = steps.length;
  while (steps.length > 1 && steps.join("\n\n").length > MESSAGE_LIMIT - FRAME) steps.shift();
  return {
    body: lines(
      [
        lines([FormattedString.b(t.audit.title), `${trail.shop} · ${oneLine(trail.product, 100)}`]),
        `${dayAndTime(trail.writtenAt, timeZone)} ${t.audit.written}`,
        (trail.cut || steps.length < whole) && "…",
        ...steps,
        t.audit.cost(toRoubles(trail.cost)),
      ],
      "\n\n",
    ),
  };
}
