import { Button, Group, Progress } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { EvaluationProgress } from "../../api/models/evaluations.ts";
import { Page, Panel } from "../layout.tsx";
import { api, queries } from "../requests.ts";
import { Loaded, Trouble } from "../states.tsx";
import { language, timeOf } from "../texts.ts";
import { PROGRESS_MS } from "./data.ts";
import { Lines, State } from "./parts.tsx";
import { Report } from "./report.tsx";
import { evals, words } from "./texts.ts";

const keyOf = (id: number) => ["models", "evaluation", id];

function stateText({ state, stopping }: EvaluationProgress): string {
  if (state !== "running") return evals.chat.states[state];
  return stopping ? evals.chat.stopping : words.evaluations.running;
}

function Standing({ trial }: { trial: EvaluationProgress }) {
  const { id, state, stopping, answered, planned, details, cap_to_resume: cap } = trial;
  const acting = useMutation({
    mutationFn: ([act, body]: [string, object?]) => api.post(`/evaluations/${id}/${act}`, body),
    onSettled: () => queries.invalidateQueries({ queryKey: keyOf(id) }),
  });
  const [a, b] = trial.run_ids;
  return (
    <Panel
      title={words.evaluations.progress}
      hint={`${timeOf(trial.created_at)} · ${trial.models.map(({ name }) => name).join(", ")}`}
      tools={<State of={state} />}
    >
      <Progress aria-label={words.evaluations.progress} value={Math.floor((100 * answered) / planned)} />
      {state !== "done" && <p role="status">{stateText(trial)}</p>}
      <Lines lines={details} />
      <Trouble error={acting.error} />
      <Group gap="xs">
        {cap && (
          <Button loading={acting.isPending} onClick={() => acting.mutate(["resume", { cap: cap.roubles }])}>
            {evals.chat.resume(cap.text)}
          </Button>
        )}
        {state === "running" ? (
          <Button variant="default" loading={acting.isPending || stopping} onClick={() => acting.mutate(["stop"])}>
            {words.evaluations.stop}
          </Button>
        ) : (
          <>
            <Button component="a" href={api.url(`/evaluations/${id}/file`, { language })} variant="default">
              {words.evaluations.download}
            </Button>
            <Button component={Link} href={`/models/evaluations/compare?a=${a}&b=${b ?? ""}`} variant="default">
              {words.compare.title}
            </Button>
          </>
        )}
      </Group>
    </Panel>
  );
}

export function EvaluationPage({ id }: { id: number }) {
  const progress = useQuery({
    queryKey: keyOf(id),
    queryFn: () => api.get<EvaluationProgress>(`/evaluations/${id}`),
    refetchInterval: ({ state }) => (state.data?.state === "running" ? PROGRESS_MS : false),
  });
  return (
    <Page
      title={words.evaluations.title(id)}
      back={{ href: "/models/evaluations", title: words.tabs.evaluations }}
      wide
    >
      <Loaded query={progress}>
        {(trial) => (
          <>
            <Standing trial={trial} />
            {trial.state !== "running" && trial.answered > 0 && <Report id={id} answered={trial.answered} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
