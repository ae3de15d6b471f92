import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { may } from "../../../domain/people.ts";
import type { Retention, RetentionEffect } from "../../api/files/history.ts";
import type { PageProps } from "../layout.tsx";
import { Dialog, Panel } from "../layout.tsx";
import { api, queries } from "../requests.ts";
import type { Shops } from "../shop-choice.tsx";
import { Loaded, submitted, Trouble } from "../states.tsx";
import { t, whole } from "../texts.ts";
import { Download } from "./download.tsx";
import { optionsOf, ShopSelect } from "./parts.tsx";
import { words } from "./texts.ts";

const queryKey = ["retention"];

function Export({ shops }: { shops: Shops }) {
  const [shop, setShop] = useState<number | null>(null);
  const [kind, setKind] = useState("replies");
  const [period, setPeriod] = useState("month");
  return (
    <Panel title={words.export.title} hint={words.export.about}>
      <Group gap="xs">
        {shops.length > 1 && <ShopSelect shops={shops} none={t.inbox.allShops} value={shop} onChange={setShop} />}
        <NativeSelect
          label={words.export.kind}
          data={optionsOf(words.export.kinds)}
          value={kind}
          onChange={(event) => setKind(event.target.value)}
        />
        <NativeSelect
          label={words.export.period}
          data={optionsOf(words.export.periods)}
          value={period}
          onChange={(event) => setPeriod(event.target.value)}
        />
      </Group>
      <Download label={words.export.download} path="/history-export" params={{ shop, period, kind }} />
    </Panel>
  );
}

function Keeping({ days, choices }: Retention) {
  const { retention } = words;
  const [asking, setAsking] = useState<RetentionEffect & { days: number }>();
  const saving = useMutation({
    /** With no `seen`, it asks first if any text would be deleted. */
    async mutationFn(chosen: { days: number; seen?: string }) {
      const effect = chosen.seen ? undefined : await api.post<RetentionEffect>("/retention/preview", chosen);
      setAsking(effect?.expiring ? { ...chosen, ...effect } : undefined);
      if (effect?.expiring) return false;
      await api.post("/retention", { days: chosen.days, seen: chosen.seen ?? effect?.seen });
      return true;
    },
    onSettled: () => queries.invalidateQueries({ queryKey }),
  });
  // The installation's own period need not be among the choices.
  const data = [...new Set([...choices, days])]
    .sort((one, other) => one - other)
    .map((choice) => ({ value: `${choice}`, label: retention.days(choice), disabled: !choices.includes(choice) }));
  const close = () => setAsking(undefined);
  return (
    <Panel title={retention.title} hint={retention.about(days)}>
      <form onSubmit={submitted((fields) => fields.days && saving.mutate({ days: Number(fields.days) }))}>
        <Group gap="xs" align="end">
          <NativeSelect key={days} name="days" label={retention.choose} data={data} defaultValue={days} />
          <Button type="submit" variant="default" loading={saving.isPending}>
            {retention.save}
          </Button>
          <Text size="sm" c="dimmed" role="status" pb={8}>
            {saving.data && retention.saved}
          </Text>
        </Group>
      </form>
      <Trouble error={saving.error} />
      {asking && (
        <Dialog title={retention.title} onClose={close}>
          <Text>{retention.confirm(asking.days, whole(asking.expiring))}</Text>
          <Group justify="end" gap="xs">
            <Button variant="default" onClick={close} data-autofocus>
              {t.frame.cancel}
            </Button>
            <Button color="red" onClick={() => saving.mutate(asking)}>
              {retention.delete}
            </Button>
          </Group>
        </Dialog>
      )}
    </Panel>
  );
}

export function HistoryTab({ person }: PageProps) {
  const isOwner = may(person, "manage");
  const kept = useQuery({ queryKey, queryFn: () => api.get<Retention>("/retention"), enabled: isOwner });
  return (
    <>
      <Export shops={person.shops} />
      {isOwner && <Loaded query={kept}>{(retention) => <Keeping {...retention} />}</Loaded>}
    </>
  );
}
