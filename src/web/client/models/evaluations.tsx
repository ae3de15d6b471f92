import { Button, Group, Text } from "@mantine/core";
import { Link } from "wouter";
import type { EvaluationRun, Evaluations } from "../../api/models/evaluations.ts";
import { Empty, Loading, Trouble } from "../states.tsx";
import { named, t, timeOf } from "../texts.ts";
import { NEW_EVALUATION, useEvaluations } from "./data.ts";
import { State, TabbedPage } from "./parts.tsx";
import { evals, models, scoreText, words } from "./texts.ts";

function RunLine({ id, model, scores }: EvaluationRun) {
  // The score over all of its tasks comes first.
  const [whole] = scores;
  return (
    <p className="model-lines prose">
      {evals.run(id, model.name)} {whole && <span className="quiet">{scoreText(whole.score)}</span>}
    </p>
  );
}

function Row({ id, state, created_at, runs }: Evaluations["items"][number]) {
  const tasks = runs[0]?.tasks.map((task) => named(models.tasks, task)).join(", ");
  return (
    <li>
      <Group gap="xs" justify="space-between">
        <Link href={`/models/evaluations/${id}`}>{words.evaluations.title(id)}</Link>
        <State of={state} />
      </Group>
      <p className="quiet">{`${timeOf(created_at)} · ${tasks}`}</p>
      {runs.map((run) => (
        <RunLine key={run.id} {...run} />
      ))}
    </li>
  );
}

export function EvaluationsPage() {
  const { query, items } = useEvaluations();
  return (
    <TabbedPage tab="evaluations">
      <Text size="sm" c="dimmed">
        {words.evaluations.about}
      </Text>
      <Group gap="xs">
        <Button component={Link} href={NEW_EVALUATION}>
          {words.evaluations.start}
        </Button>
        {items.length > 0 && (
          <Button component={Link} href="/models/evaluations/compare" variant="default">
            {words.compare.title}
          </Button>
        )}
      </Group>
      <Trouble error={query.error} retry={query.refetch} />
      {query.isPending && <Loading />}
      {query.isSuccess && items.length === 0 && <Empty hint={evals.chat.noRecent} />}
      {items.length > 0 && (
        <ul className="model-list">
          {items.map((one) => (
            <Row key={one.id} {...one} />
          ))}
        </ul>
      )}
      {query.hasNextPage && (
        <Button variant="subtle" onClick={() => query.fetchNextPage()}>
          {t.frame.more}
        </Button>
      )}
    </TabbedPage>
  );
}
