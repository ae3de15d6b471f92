import { Button, Group, NativeSelect } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { isEqual, sortBy, uniq } from "es-toolkit";
import { Link, useLocation, useSearchParams } from "wouter";
import { MOST_MODELS } from "../../../domain/evals/scopes.ts";
import { LONGEST_CHAIN, type Task, withModelAt } from "../../../domain/models/routing.ts";
import type { CatalogueModel } from "../../api/models/catalogue.ts";
import type { ModelTask, SwitchPreview } from "../../api/models/task.ts";
import { Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loaded, Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { NEW_EVALUATION, reloadModels, taskPath, useCatalogue, withModels } from "./data.ts";
import { Compared, Warnings } from "./parts.tsx";
import { fullChainText, models, words } from "./texts.ts";

/** Those that may be chosen, the best at this task first. */
function optionsFor(task: Task, catalogue: CatalogueModel[]) {
  const options = catalogue.flatMap(({ id, name, provider, obstacle, scores }) => {
    const score = scores.find((one) => one.task === task)?.score;
    const label = [name, provider, score?.text].filter(Boolean).join(" · ");
    return obstacle ? [] : { value: id, label, rate: score?.rate ?? -1 };
  });
  return sortBy(options, [({ rate }) => -rate]).map(({ value, label }) => ({ value, label }));
}

interface ChainProps {
  chain: string[];
  options: ReturnType<typeof optionsFor>;
  onChange(chain: string[]): void;
}

function ChainChoice({ chain, options, onChange }: ChainProps) {
  const others = options.filter(({ value }) => !chain.includes(value));
  const isRoom = chain.length < LONGEST_CHAIN && others.length > 0;
  // The empty place is one of the same list, so that it keeps the focus once it is filled.
  const places = [...chain, ...(isRoom ? [""] : [])].map((id, place) => ({ id, place }));
  function choices(id: string) {
    if (id === "") return [{ value: "", label: words.task.choose, disabled: true }, ...others];
    return options.some(({ value }) => value === id) ? options : [{ value: id, label: id, disabled: true }, ...options];
  }
  return places.map(({ id, place }) => (
    <Group key={place} gap="xs" align="end" wrap="nowrap">
      <NativeSelect
        flex={1}
        miw={0}
        label={id === "" ? words.task.add : models.place(place)}
        data={choices(id)}
        value={id}
        onChange={(event) => onChange(withModelAt(chain, place, event.target.value))}
      />
      {place > 0 && id !== "" && (
        <Button
          variant="default"
          aria-label={`${words.task.remove}: ${id}`}
          onClick={() => onChange(chain.toSpliced(place, 1))}
        >
          {words.task.remove}
        </Button>
      )}
    </Group>
  ));
}

const showPanel = (node: HTMLElement | null) => node?.closest("section")?.scrollIntoView({ block: "nearest" });

function Preview({ standing, chain, onEnd }: { standing: ModelTask; chain: string[]; onEnd(switched: boolean): void }) {
  const { task, recommended } = standing;
  const advice =
    recommended && recommended.models[0] !== chain[0] ? [{ kind: "advice", note: false, text: recommended.text }] : [];
  const preview = useQuery({
    queryKey: ["models", "preview", task, chain],
    queryFn: () => api.post<SwitchPreview>(`${taskPath(task)}/preview`, { models: chain }),
    // A colleague's switch must bring a refusal, and not a preview that changes unnoticed.
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    gcTime: 0,
  });
  const switching = useMutation({
    mutationFn: (seen: number) => api.post(taskPath(task), { models: chain, seen }).finally(reloadModels),
    onSuccess: () => onEnd(true),
  });
  return (
    <Panel title={words.task.preview}>
      <Loaded query={preview}>
        {({ seen, before, after, changes, uncompared, warnings }) => (
          <>
            <div ref={showPanel} className="prose">
              <p className="quiet">{models.before}</p>
              <p>{fullChainText(before)}</p>
            </div>
            <div className="prose">
              <p className="quiet">{models.after}</p>
              <b>{fullChainText(after)}</b>
            </div>
            {changes.map(({ model, against, ...figures }) => (
              <Compared key={model.id} title={models.against(model.name, against.name)} {...figures} />
            ))}
            <Warnings warnings={[...advice, ...warnings]} />
            <Trouble error={switching.error} />
            <Group gap="xs">
              <Button loading={switching.isPending} onClick={() => switching.mutate(seen)}>
                {models.buttons.confirm}
              </Button>
              {uncompared.length > 0 && (
                <Button
                  component={Link}
                  href={withModels(NEW_EVALUATION, uncompared.slice(0, MOST_MODELS), { scope: task })}
                  variant="default"
                >
                  {words.task.evaluate}
                </Button>
              )}
              <Button variant="default" onClick={() => onEnd(false)}>
                {t.frame.cancel}
              </Button>
            </Group>
          </>
        )}
      </Loaded>
    </Panel>
  );
}

/** Choosing another chain, and seeing what it would change before switching to it. */
export function Switching({ standing, onSwitched }: { standing: ModelTask; onSwitched(): void }) {
  const { task, chain } = standing;
  const catalogue = useCatalogue();
  const [[params], [, navigate]] = [useSearchParams(), useLocation()];
  const now = chain.map(({ id }) => id);
  const wanted = params.has("model") ? uniq(params.getAll("model")).slice(0, LONGEST_CHAIN) : now;
  const propose = (ids: string[]) => navigate(withModels(taskPath(task), ids), { replace: true });
  function end(switched: boolean): void {
    propose([]);
    if (switched) onSwitched();
  }
  return (
    <>
      <Panel title={words.task.change} hint={words.task.aboutChange}>
        <Loaded query={catalogue}>
          {({ items }) => <ChainChoice chain={wanted} options={optionsFor(task, items)} onChange={propose} />}
        </Loaded>
      </Panel>
      {!isEqual(wanted, now) && <Preview key={wanted.join()} standing={standing} chain={wanted} onEnd={end} />}
    </>
  );
}
