import { Button, NativeSelect, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { isEqual } from "es-toolkit";
import { useEffect } from "react";
import { useSearchParams } from "wouter";
import type { Scope } from "../../../domain/evals/scopes.ts";
import type { EvaluationRun } from "../../api/models/evaluations.ts";
import type { ComparedRuns } from "../../api/models/findings.ts";
import { Page, Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Empty, Loaded, Loading, Trouble } from "../states.tsx";
import { whole } from "../texts.ts";
import { useEvaluations } from "./data.ts";
import { Compared, Lines } from "./parts.tsx";
import { words as all, evals, models, scopeName } from "./texts.ts";

const { compare: words } = all;

/** What two runs can be compared on. `all` takes the same several tasks in both. */
function sharedScopes(a: EvaluationRun, b: EvaluationRun): Scope[] {
  if (a.id === b.id || a.set.version !== b.set.version) return [];
  const isWhole = a.tasks.length > 1 && isEqual(a.tasks, b.tasks);
  return a.scores.flatMap(({ scope }) =>
    b.scores.some((one) => one.scope === scope) && (scope !== "all" || isWhole) ? scope : [],
  );
}

function Cases({ title, ids }: { title: string; ids: string[] }) {
  if (ids.length === 0) return null;
  return (
    <details>
      <summary>{title}</summary>
      <p className="prose">{ids.join(", ")}</p>
    </details>
  );
}

function Outcome({ a, b, scope }: { a: EvaluationRun; b: EvaluationRun; scope: Scope }) {
  const params = { a: a.id, b: b.id, task: scope === "all" ? undefined : scope };
  const compared = useQuery({
    queryKey: ["models", "comparison", params],
    queryFn: () => api.get<ComparedRuns>("/evaluation-comparison", params),
  });
  const nameOf = ({ id, model }: EvaluationRun) =>
    a.model.name === b.model.name ? `#${id} ${model.name}` : model.name;
  return (
    <Panel title={scopeName(scope)}>
      <Loaded query={compared}>
        {({ comparison, details, worse, better, unpaired, needed }) => (
          <>
            <Compared title={models.against(nameOf(a), nameOf(b))} comparison={comparison} details={details} />
            <Lines
              className="quiet"
              lines={[
                words.needed(whole(100 * needed.difference), whole(needed.cases)),
                ...(unpaired > 0 ? [words.unpaired(unpaired)] : []),
              ]}
            />
            <Cases title={words.worse(worse.length)} ids={worse} />
            <Cases title={words.better(better.length)} ids={better} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

interface RunChoiceProps {
  label: string;
  runs: EvaluationRun[];
  chosen?: EvaluationRun;
  onChange(id: string): void;
}

function RunChoice({ label, runs, chosen, onChange }: RunChoiceProps) {
  const options = runs.map(({ id, model }) => ({ value: `${id}`, label: evals.run(id, model.name) }));
  return (
    <NativeSelect
      label={label}
      data={[{ value: "", label: words.choose, disabled: true }, ...options]}
      value={chosen?.id ?? ""}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

export function ComparePage() {
  const { query, items } = useEvaluations();
  const [params, setParams] = useSearchParams();
  const [idA = "", idB = "", wanted] = ["a", "b", "scope"].map((name) => params.get(name) ?? "");
  const choose = (changes: object) => setParams({ a: idA, b: idB, ...changes }, { replace: true });

  const loaded = items.flatMap((one) => one.runs);
  const runs = loaded.filter(({ scores }) => scores.length > 0);
  const a = runs.find(({ id }) => `${id}` === idA);
  const matches = a ? runs.filter((other) => sharedScopes(a, other).length > 0) : [];
  const b = matches.find(({ id }) => `${id}` === idB);
  const scopes = a && b ? sharedScopes(a, b) : [];
  const scope = scopes.find((one) => one === wanted) ?? scopes[0];

  // A link may name a run that is older than the first page.
  const isMissing = [idA, idB].some((named) => named !== "" && !loaded.some(({ id }) => `${id}` === named));
  const { hasNextPage, isFetching, isError, fetchNextPage } = query;
  useEffect(() => {
    if (isMissing && hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [isMissing, hasNextPage, isFetching, isError, fetchNextPage]);

  return (
    <Page title={words.title} back={{ href: "/models/evaluations", title: all.tabs.evaluations }}>
      <Text size="sm" c="dimmed">
        {words.about}
      </Text>
      <Trouble error={query.error} retry={query.refetch} />
      {query.isPending && <Loading />}
      {query.isSuccess && runs.length < 2 && <Empty hint={words.tooFew} />}
      {runs.length > 1 && (
        <div className="model-choices">
          <RunChoice label={words.first} runs={runs} chosen={a} onChange={(id) => choose({ a: id })} />
          {a && <RunChoice label={words.second} runs={matches} chosen={b} onChange={(id) => choose({ b: id })} />}
          {scopes.length > 1 && (
            <NativeSelect
              label={evals.columns.task}
              data={scopes.map((value) => ({ value, label: scopeName(value) }))}
              value={scope}
              onChange={(event) => choose({ scope: event.target.value })}
            />
          )}
        </div>
      )}
      {runs.length > 1 && a && matches.length === 0 && <Empty hint={words.noMatch} />}
      {hasNextPage && (
        <Button variant="subtle" onClick={() => fetchNextPage()}>
          {words.earlier}
        </Button>
      )}
      {a && b && scope && <Outcome a={a} b={b} scope={scope} />}
    </Page>
  );
}
