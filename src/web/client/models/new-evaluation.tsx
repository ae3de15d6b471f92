import { Button, Checkbox, Group, NativeSelect } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { xor } from "es-toolkit";
import { useLocation, useSearchParams } from "wouter";
import { MOST_MODELS, SCOPES } from "../../../domain/evals/scopes.ts";
import type { CatalogueModel } from "../../api/models/catalogue.ts";
import type { Quote, StoredSets, Wanted } from "../../api/models/quotes.ts";
import { Page, Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loaded, Trouble } from "../states.tsx";
import { whole } from "../texts.ts";
import { NEW_EVALUATION, useCatalogue, withModels } from "./data.ts";
import { evals, scopeName, words } from "./texts.ts";

function Price({ wanted }: { wanted: Wanted }) {
  const [, navigate] = useLocation();
  const quote = useQuery({
    queryKey: ["quote", wanted],
    queryFn: () => api.post<Quote>("/evaluation-quotes", wanted),
    // A quote is good for one start. Renewing it unasked would let a repeated press pay twice.
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    gcTime: 0,
  });
  const starting = useMutation({
    mutationFn: ({ cap, seen }: Quote) =>
      api.post<{ id: number }>("/evaluations", { ...wanted, cap: cap.roubles, seen }),
    onSuccess: ({ id }) => navigate(`/models/evaluations/${id}`, { replace: true }),
  });
  return (
    <Loaded query={quote}>
      {(found) => (
        <>
          <p role="status">{evals.chat.estimate(whole(found.calls), found.estimate.text, found.cap.text)}</p>
          <p className="quiet prose">{evals.set(found.set.name, found.set.version)}</p>
          <Trouble error={starting.error} />
          <Group>
            <Button loading={starting.isPending} onClick={() => starting.mutate(found)}>
              {evals.chat.start(found.cap.text)}
            </Button>
          </Group>
        </>
      )}
    </Loaded>
  );
}

function Choice({ choosable }: { choosable: CatalogueModel[] }) {
  const [[params], [, navigate]] = [useSearchParams(), useLocation()];
  const chosen = choosable.flatMap(({ id }) => (params.getAll("model").includes(id) ? id : [])).slice(0, MOST_MODELS);
  const scope = SCOPES.find((one) => one === params.get("scope")) ?? "all";
  const set = params.get("set") ?? "";
  const choose = (ids: string[], changes?: object) =>
    navigate(withModels(NEW_EVALUATION, ids, { scope, set, ...changes }), { replace: true });
  const sets = useQuery({
    queryKey: ["models", "sets", scope],
    queryFn: () => api.get<StoredSets>("/evaluation-sets", { scope }),
  });
  const own = sets.data?.items.map(({ id, name }) => ({ value: `${id}`, label: name })) ?? [];
  const wanted = { models: chosen, scope, set: Number(set) || undefined };
  return (
    <>
      <Panel title={evals.chat.pick(MOST_MODELS)} hint={choosable.length === 0 ? words.catalogue.empty : undefined}>
        <div className="model-choices">
          {choosable.map(({ id, name, provider, price }) => (
            <Checkbox
              key={id}
              label={`${name} · ${provider}`}
              description={price && words.catalogue.price(price.input.text, price.output.text)}
              checked={chosen.includes(id)}
              disabled={chosen.length >= MOST_MODELS && !chosen.includes(id)}
              onChange={() => choose(xor(chosen, [id]))}
            />
          ))}
        </div>
        <p className="quiet">{words.catalogue.prices}</p>
        <NativeSelect
          label={evals.chat.what}
          data={SCOPES.map((value) => ({ value, label: scopeName(value) }))}
          value={scope}
          onChange={(event) => choose(chosen, { scope: event.target.value, set: "" })}
        />
        <Trouble error={sets.error} retry={sets.refetch} />
        {own.length > 0 && (
          <NativeSelect
            label={words.evaluations.set}
            data={[{ value: "", label: words.evaluations.builtIn }, ...own]}
            value={set}
            onChange={(event) => choose(chosen, { set: event.target.value })}
          />
        )}
      </Panel>
      <Panel title={words.evaluations.price} hint={chosen.length === 0 ? words.evaluations.chooseFirst : undefined}>
        {chosen.length > 0 && <Price key={JSON.stringify(wanted)} wanted={wanted} />}
      </Panel>
    </>
  );
}

export function NewEvaluationPage() {
  return (
    <Page title={words.evaluations.start} back={{ href: "/models/evaluations", title: words.tabs.evaluations }}>
      <Loaded query={useCatalogue()}>
        {({ items }) => <Choice choosable={items.filter(({ obstacle }) => !obstacle)} />}
      </Loaded>
    </Page>
  );
}
