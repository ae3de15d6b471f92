import { Button, Group, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { may } from "../../../domain/people.ts";
import type { Notes as NoteList } from "../../api/files/notes.ts";
import type { HeldSales, StoredSales } from "../../api/files/sales.ts";
import type { PageProps } from "../layout.tsx";
import { Confirmed, Panel } from "../layout.tsx";
import { api, queries } from "../requests.ts";
import type { Shops } from "../shop-choice.tsx";
import { Loaded, Trouble } from "../states.tsx";
import { whole } from "../texts.ts";
import { Notes, ShopSelect } from "./parts.tsx";
import { words } from "./texts.ts";

const reloadSales = () => queries.invalidateQueries({ queryKey: ["sales-files"] });

/** Buttons that each post a body, and then give way to what was done. */
function Answers({ path, answers }: { path: string; answers: [label: string, body: object][] }) {
  const answering = useMutation({
    mutationFn: (body: object) => api.post<{ notes: NoteList }>(path, body),
    onError: reloadSales,
    onSuccess: () => queries.invalidateQueries({ queryKey: ["sales-files", "stored"] }),
  });
  if (answering.data) {
    return (
      <div role="status" className="reply">
        <Notes notes={answering.data.notes} />
      </div>
    );
  }
  return (
    <>
      <Trouble error={answering.error} />
      <Group gap="xs">
        {answers.map(([label, body]) => (
          <Button key={label} variant="light" disabled={answering.isPending} onClick={() => answering.mutate(body)}>
            {label}
          </Button>
        ))}
      </Group>
    </>
  );
}

export function NoReturns({ shop, days }: { shop: number; days: object }) {
  return <Answers path={`/stored-sales/${shop}/no-returns`} answers={[[words.salesFiles.noReturns, days]]} />;
}

export function Settle({ shop, lines }: { shop: number; lines: number }) {
  const answers = Object.entries(words.salesFiles.settle).map(([as, label]): [string, object] => [
    label,
    { as, lines },
  ]);
  return <Answers path={`/stored-sales/${shop}/settle`} answers={answers} />;
}

function Stored({ shop, mayClear }: { shop: Shops[number]; mayClear: boolean }) {
  const path = `/stored-sales/${shop.id}`;
  const stored = useQuery({
    queryKey: ["sales-files", "stored", shop.id],
    queryFn: () => api.get<StoredSales>(path),
    refetchOnWindowFocus: false,
  });
  return (
    <Loaded query={stored}>
      {({ lines, unfinished, notes }) => (
        <>
          <Notes
            notes={[
              ...notes,
              ...unfinished.map((name) => ({ kind: "warning", text: words.sales.unfinished(name) }) as const),
            ]}
          />
          {mayClear && lines + unfinished.length > 0 && (
            <>
              <Text size="sm" c="dimmed">
                {words.sales.aboutClear}
              </Text>
              <Confirmed
                mr="auto"
                label={words.sales.clear}
                question={words.sales.confirmClear(shop.name, whole(lines))}
                act={() => api.delete(path, { lines }).finally(reloadSales)}
              />
            </>
          )}
        </>
      )}
    </Loaded>
  );
}

/** The lines are counted only when asked for, since a shop may have millions. */
export function SalesTab({ person }: PageProps) {
  const { shops } = person;
  const held = useQuery({ queryKey: ["sales-files", "held"], queryFn: () => api.get<HeldSales>("/held-sales") });
  const [chosen, setChosen] = useState(shops[0]?.id ?? null);
  const [isShown, setIsShown] = useState(false);
  const shop = shops.find(({ id }) => id === chosen);
  return (
    <>
      <Loaded query={held}>
        {({ items }) =>
          items.map(({ shop, name, lines, notes }) => (
            <Panel key={shop} title={words.sales.held(name)}>
              <Notes notes={notes} />
              <Settle shop={shop} lines={lines} />
            </Panel>
          ))
        }
      </Loaded>
      <Panel title={words.sales.stored} hint={words.sales.aboutStored}>
        <Group gap="xs" align="end">
          <ShopSelect shops={shops} value={chosen} onChange={setChosen} />
          {!isShown && (
            <Button variant="default" onClick={() => setIsShown(true)}>
              {words.sales.show}
            </Button>
          )}
        </Group>
        {isShown && shop && <Stored shop={shop} mayClear={may(person, "manage")} />}
      </Panel>
    </>
  );
}
