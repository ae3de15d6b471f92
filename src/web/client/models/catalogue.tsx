import { Button, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { sortBy } from "es-toolkit";
import { useState } from "react";
import { Link, useSearchParams } from "wouter";
import type { CatalogueModel, Synced } from "../../api/models/catalogue.ts";
import { Mark } from "../budget/mark.tsx";
import { api } from "../requests.ts";
import { Empty, Loaded, Trouble } from "../states.tsx";
import { named } from "../texts.ts";
import { NEW_EVALUATION, reloadModels, useCatalogue, withModels } from "./data.ts";
import { OptionsDialog } from "./options.tsx";
import { Lines, TabbedPage } from "./parts.tsx";
import { words as all, models, scoreText } from "./texts.ts";

const { catalogue: words } = all;

function Entry({ model }: { model: CatalogueModel }) {
  const [isOpen, setOpen] = useState(false);
  const { id, name, price, obstacle, retires_on, reasoning_off, output_cap, api: protocol, serves, scores } = model;
  const options = [
    reasoning_off && models.catalogue.reasoningOff,
    output_cap && models.catalogue.outputCap(output_cap),
    protocol && protocol !== "openai" && models.catalogue.api(protocol),
  ];
  const facts = [
    [id, ...options].filter(Boolean).join(" · "),
    ...(serves.length > 0 ? [words.serves(serves.map((task) => models.tasks[task]).join(", "))] : []),
    ...scores.map(({ task, score }) => `${models.tasks[task]}: ${scoreText(score)}`),
  ];
  return (
    <li>
      <Group gap="xs" justify="space-between">
        <p className="prose">
          <b>{name}</b> {obstacle && <Mark tone="bad">{named(models.obstacles, obstacle)}</Mark>}{" "}
          {retires_on && <Mark tone="doubtful">{models.retires(retires_on)}</Mark>}
        </p>
        {price && <p className="model-lines">{words.price(price.input.text, price.output.text)}</p>}
      </Group>
      <div className="model-facts">
        <Lines lines={facts} className="quiet" />
        <Group gap="xs" wrap="nowrap">
          {!obstacle && (
            <Button
              component={Link}
              href={withModels(NEW_EVALUATION, [id])}
              variant="default"
              size="compact-sm"
              aria-label={`${words.evaluate}: ${id}`}
            >
              {words.evaluate}
            </Button>
          )}
          <Button
            variant="default"
            size="compact-sm"
            aria-label={`${words.options}: ${id}`}
            onClick={() => setOpen(true)}
          >
            {words.options}
          </Button>
        </Group>
      </div>
      {isOpen && <OptionsDialog model={model} onClose={() => setOpen(false)} />}
    </li>
  );
}

const priceOf = ({ price }: CatalogueModel) => (price ? price.input.roubles + price.output.roubles : Infinity);

function matching(items: CatalogueModel[], q: string, order: string): CatalogueModel[] {
  const parts = q.toLowerCase().split(/\s+/);
  const found = items.filter(({ id }) => parts.every((part) => id.toLowerCase().includes(part)));
  return sortBy(found, [order === "price" ? priceOf : ({ name }) => name.toLowerCase()]);
}

export function CataloguePage() {
  const catalogue = useCatalogue();
  const [params, setParams] = useSearchParams();
  const [q, order] = [params.get("q") ?? "", params.get("order") ?? "name"];
  const choose = (changes: object) => setParams({ q, order, ...changes }, { replace: true });
  const sync = useMutation({ mutationFn: () => api.post<Synced>("/models/sync"), onSuccess: reloadModels });
  return (
    <TabbedPage tab="catalogue">
      <Group gap="xs">
        <TextInput
          type="search"
          flex="1 1 260px"
          aria-label={words.search}
          placeholder={words.search}
          defaultValue={q}
          onChange={(event) => choose({ q: event.target.value })}
        />
        <NativeSelect
          aria-label={words.order}
          data={Object.entries(words.orders).map(([value, label]) => ({ value, label }))}
          value={order}
          onChange={(event) => choose({ order: event.target.value })}
        />
        <Button variant="default" loading={sync.isPending} onClick={() => sync.mutate()}>
          {words.sync}
        </Button>
      </Group>
      <Trouble error={sync.error} />
      {sync.data && (
        <div role="status" className="model-note">
          <Lines lines={sync.data.items.map(({ text }) => text)} />
        </div>
      )}
      <Loaded query={catalogue}>
        {({ items, foreign }) => {
          const found = matching(items, q, order);
          if (found.length === 0) return <Empty hint={items.length > 0 ? words.none : words.empty} />;
          return (
            <>
              <Text size="sm" c="dimmed">{`${words.prices} ${models.catalogue.about(foreign)}`}</Text>
              <ul className="model-list">
                {found.map((model) => (
                  <Entry key={model.id} model={model} />
                ))}
              </ul>
            </>
          );
        }}
      </Loaded>
    </TabbedPage>
  );
}
