import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { ModelChange, ModelTask } from "../../api/models/task.ts";
import { Mark } from "../budget/mark.tsx";
import { Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loaded } from "../states.tsx";
import { whole } from "../texts.ts";
import { taskPath, useTasks } from "./data.ts";
import { Change, Health, TabbedPage } from "./parts.tsx";
import { models, scoreText, words } from "./texts.ts";

function TaskRow({ task, chain, warnings, recommended, fallback_answers }: ModelTask) {
  const doubts = warnings.filter(({ note }) => !note).length;
  return (
    <li>
      <Group gap="xs" justify="space-between">
        <Link href={taskPath(task)}>{models.tasks[task]}</Link>
        <Group gap={6}>
          {chain.length === 0 && <Mark tone="bad">{models.noModel}</Mark>}
          {recommended?.in_use === false && <Mark tone="good">{words.tasks.advised}</Mark>}
          {doubts > 0 && <Mark tone="doubtful">{words.tasks.warnings(doubts)}</Mark>}
        </Group>
      </Group>
      {chain.map(({ id, name, health, score }, place) => (
        <div key={id} className="model-place">
          <span className="quiet">{models.place(place)}</span>
          <span className="prose">
            {name} <Health of={health} /> {score && <span className="quiet">{scoreText(score)}</span>}
          </span>
        </div>
      ))}
      {fallback_answers > 0 && <p className="quiet">{models.fallbacks(whole(fallback_answers))}</p>}
    </li>
  );
}

export function TasksPage() {
  const tasks = useTasks();
  const changes = useQuery({
    queryKey: ["models", "changes"],
    queryFn: () => api.get<{ items: ModelChange[] }>("/models/changes"),
  });
  return (
    <TabbedPage tab="tasks">
      <Text size="sm" c="dimmed">
        {words.tasks.about}
      </Text>
      <Loaded query={tasks}>
        {(items) => (
          <>
            <ul className="model-list">
              {items.map((one) => (
                <TaskRow key={one.task} {...one} />
              ))}
            </ul>
            <Panel title={words.tasks.history} hint={changes.data?.items.length === 0 ? models.noChanges : undefined}>
              <Loaded query={changes}>
                {(found) =>
                  found.items.map((one) => <Change key={one.id} change={one} title={models.tasks[one.task]} />)
                }
              </Loaded>
            </Panel>
          </>
        )}
      </Loaded>
    </TabbedPage>
  );
}
