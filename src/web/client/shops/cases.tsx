import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import { CASE_KINDS } from "../../../domain/cases/case.ts";
import { CHAT_AUTO_LIMITS } from "../../../domain/chats/thread.ts";
import type { Shop } from "../../api/shops/status.ts";
import { Dialog, Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { useChange } from "./data.ts";
import { Note } from "./parts.tsx";
import { rightsToAdd, troubles, words } from "./words.ts";

const { cases: texts } = words;

/** Whether chats and claims are being read, and what the token lacks if they are not. */
export function CaseReading({ shop: { reading, marketplace } }: { shop: Shop }) {
  return (
    <Panel title={texts.title}>
      <dl className="shop-facts">
        {CASE_KINDS.map((kind) => (
          <div key={kind}>
            <dt className="quiet">{texts[`${kind}s`]}</dt>
            <dd>{texts.readings[reading[`${kind}s`]]}</dd>
          </div>
        ))}
      </dl>
      {CASE_KINDS.filter((kind) => reading[`${kind}s`] === "no_access").map((kind) => (
        <Note key={kind}>{`${troubles[`${kind}_access`]} ${rightsToAdd[kind][marketplace]}`}</Note>
      ))}
    </Panel>
  );
}

export function AutomaticChats({ shop }: { shop: Shop }) {
  const [chosen, setChosen] = useState<number>();
  const [isAsking, { open, close }] = useDisclosure();
  const limit = chosen ?? shop.chat_auto_limit;
  const save = useChange(() => api.post(`/shops/${shop.id}/chat-limit`, { limit }));
  const change = () => save.mutate(undefined, { onSuccess: () => setChosen(undefined), onSettled: close });
  return (
    <Panel title={texts.automatic} hint={texts.aboutAutomatic}>
      <NativeSelect
        {...{ label: texts.limit, value: limit }}
        data={CHAT_AUTO_LIMITS.map((count) => ({ value: `${count}`, label: texts.limits(count) }))}
        onChange={({ target }) => setChosen(Number(target.value))}
      />
      <Trouble error={save.error} />
      <Group gap="sm">
        <Button
          disabled={limit === shop.chat_auto_limit}
          loading={save.isPending}
          onClick={limit > shop.chat_auto_limit ? open : change}
        >
          {t.item.save}
        </Button>
        <p aria-live="polite">{save.isSuccess && chosen === undefined && words.settings.saved}</p>
      </Group>
      {isAsking && (
        <Dialog title={texts.confirm} onClose={close}>
          <Text>{texts.aboutLimit(limit)}</Text>
          <Group justify="end" gap="xs">
            <Button variant="default" onClick={close} data-autofocus>
              {t.frame.cancel}
            </Button>
            <Button loading={save.isPending} onClick={change}>
              {texts.allow}
            </Button>
          </Group>
        </Dialog>
      )}
    </Panel>
  );
}
