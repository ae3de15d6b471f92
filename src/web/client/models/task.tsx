import { Button, Code, Group, Text } from "@mantine/core";
import { useState } from "react";
import { Link, Redirect } from "wouter";
import { TASKS } from "../../../domain/models/routing.ts";
import type { ModelTask } from "../../api/models/task.ts";
import { Confirmed, Page, Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loaded } from "../states.tsx";
import { t, whole } from "../texts.ts";
import { reloadModels, taskPath, useTasks, withModels } from "./data.ts";
import { Change, Health, Lines, Warnings } from "./parts.tsx";
import { Switching } from "./switching.tsx";
import { fullChainText, models, words } from "./texts.ts";

const NOTES: Record<string, string> = { judge: models.judgeNote, analyst: models.analystNote };

/** A sentence with one command in backticks. */
function Note({ text }: { text: string }) {
  const [before, command, after] = text.split("`");
  return (
    <Text size="sm" c="dimmed">
      {before}
      <Code>{command}</Code>
      {after}
    </Text>
  );
}

function Standing({ task, chain, left_out, fallback_answers, warnings, recommended }: ModelTask) {
  const others = [...left_out, ...(fallback_answers > 0 ? [models.fallbacks(whole(fallback_answers))] : [])];
  const note = NOTES[task];
  return (
    <Panel title={words.task.now} hint={chain.length === 0 ? models.noModel : undefined}>
      {chain.map(({ id, health, details }, place) => (
        <div key={id}>
          <p className="quiet">{models.place(place)}</p>
          <p className="prose">
            <b>{id}</b> <Health of={health} />
          </p>
          <Lines lines={details} />
        </div>
      ))}
      {others.length > 0 && <Lines lines={others} />}
      <Warnings warnings={warnings} />
      {recommended && (
        <Group className="model-note" data-tone="good" gap="xs">
          <p className="prose">{`${recommended.text}. ${recommended.in_use ? words.task.inUse : ""}`}</p>
          {!recommended.in_use && (
            <Button component={Link} href={withModels(taskPath(task), recommended.models)} size="compact-sm">
              {words.task.seeAdvice}
            </Button>
          )}
        </Group>
      )}
      {note && <Note text={note} />}
    </Panel>
  );
}

export function TaskPage({ name }: { name: string }) {
  const tasks = useTasks();
  const [news, setNews] = useState<string>();
  const task = TASKS.find((one) => one === name);
  if (!task) return <Redirect to="/models" replace />;

  async function undo(seen: number): Promise<void> {
    await api.post(`${taskPath(name)}/undo`, { seen }).finally(reloadModels);
    setNews(models.undone);
  }
  return (
    <Page title={models.tasks[task]} back={{ href: "/models", title: t.sections.models }}>
      <Loaded query={tasks}>
        {(items) => {
          const standing = items.find((one) => one.task === task);
          if (!standing) return null;
          const { last_change: last } = standing;
          return (
            <>
              <Standing {...standing} />
              <Switching standing={standing} onSwitched={() => setNews(models.switched)} />
              {last && (
                <Panel title={models.lastChange}>
                  {news && (
                    <p role="status" className="model-note" data-tone="good">
                      {news}
                    </p>
                  )}
                  <Change change={last} />
                  <Group>
                    <Confirmed
                      label={words.task.undo}
                      question={words.task.askUndo(models.tasks[task], fullChainText(last.before))}
                      act={() => undo(last.id)}
                    />
                  </Group>
                </Panel>
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
