// What several of the pages on models show.

import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { EvaluationProgress } from "../../api/models/evaluations.ts";
import type { ComparisonFigures } from "../../api/models/shared.ts";
import type { ModelChange, ModelTask } from "../../api/models/task.ts";
import { Mark, type Tone } from "../budget/mark.tsx";
import { Page } from "../layout.tsx";
import { Tabs } from "../tabs.tsx";
import { t, timeOf } from "../texts.ts";
import { chainText, models, words } from "./texts.ts";

type Tab = keyof typeof words.tabs;
const TABS: Tab[] = ["tasks", "evaluations", "catalogue", "costs"];

export function TabbedPage({ tab, children }: { tab: Tab; children: ReactNode }) {
  const tabs = TABS.map((one) => ({
    href: one === "tasks" ? "/models" : `/models/${one}`,
    title: words.tabs[one],
    isOpen: one === tab,
  }));
  return (
    <Page title={t.sections.models}>
      <div className="model-tabs">
        <Tabs label={words.parts} tabs={tabs} />
      </div>
      {children}
    </Page>
  );
}

const TONES: Record<string, Tone> = {
  ...{ up: "good", unsteady: "doubtful", down: "bad" },
  ...{ done: "good", capped: "doubtful", stopped: "doubtful", halted: "bad" },
  ...{ better: "good", worse: "bad" },
};

export const Health = ({ of }: { of: keyof typeof words.health }) => <Mark tone={TONES[of]}>{words.health[of]}</Mark>;

export function State({ of }: { of: EvaluationProgress["state"] }) {
  return <Mark tone={TONES[of]}>{words.evaluations.states[of]}</Mark>;
}

export function Lines({ lines, className = "model-lines" }: { lines: string[]; className?: string }) {
  return <p className={`prose ${className}`}>{lines.join("\n")}</p>;
}

export function Warnings({ warnings }: Pick<ModelTask, "warnings">) {
  return warnings.map(({ text, note }) => (
    <p key={text} className="model-note prose" data-tone={note ? "plain" : "doubtful"}>
      {text}
    </p>
  ));
}

export function Change({ change: { at, by, undo, before, after }, title }: { change: ModelChange; title?: string }) {
  const about = [title, timeOf(at), by ?? models.commandLine, undo && words.tasks.undone];
  return (
    <div className="prose">
      <p className="quiet">{about.filter(Boolean).join(" · ")}</p>
      <p className="model-lines">
        <del>{chainText(before)}</del>
        <br />
        <ins>{chainText(after)}</ins>
      </p>
    </div>
  );
}

/** A difference with its interval, against zero. The lines say the same in words. */
function Interval({ difference, low, high, verdict }: ComparisonFigures) {
  const reach = 1.15 * Math.max(Math.abs(low), Math.abs(high), 0.05);
  const at = (value: number) => `${50 + (50 * value) / reach}%`;
  return (
    <svg className="interval" data-verdict={verdict} aria-hidden="true">
      <line className="axis" x1="0" x2="100%" y1="12" y2="12" />
      <line className="axis" x1="50%" x2="50%" y1="2" y2="22" />
      <line className="range" x1={at(low)} x2={at(high)} y1="12" y2="12" />
      <circle cx={at(difference)} cy="12" r="6" />
      <text x="0" y="36">{`← ${models.verdicts.worse}`}</text>
      <text x="50%" y="36" textAnchor="middle">
        0
      </text>
      <text x="100%" y="36" textAnchor="end">{`${models.verdicts.better} →`}</text>
    </svg>
  );
}

interface ComparedProps {
  title: string;
  comparison: ComparisonFigures | null;
  details: string[];
}

export function Compared({ title, comparison, details }: ComparedProps) {
  return (
    <Stack gap={6}>
      <p className="prose">
        <b>{title}</b>{" "}
        {comparison && <Mark tone={TONES[comparison.verdict]}>{models.verdicts[comparison.verdict]}</Mark>}
      </p>
      {comparison && <Interval {...comparison} />}
      <Lines lines={details} />
    </Stack>
  );
}
