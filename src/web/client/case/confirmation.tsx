import { Button, Group, Text } from "@mantine/core";
import { useTimeout } from "@mantine/hooks";
import { useState } from "react";
import { hasContacts } from "../../../domain/buyers/contacts.ts";
import type { ClaimAction, Decision } from "../../../domain/claims/claim.ts";
import { decisionLabel } from "../../../wording/cases.ts";
import type { Item } from "../../api/item.ts";
import { READING_MS } from "../inbox/use-open-item.ts";
import { Dialog } from "../layout.tsx";
import { t } from "../texts.ts";
import { priceOf, shared, words } from "./texts.ts";

const { claim: texts } = words;

interface Props {
  item: Item;
  action: ClaimAction;
  decision: Decision;
  onCancel(): void;
  onConfirm(): void;
}

/** It opens on Cancel, and its other button works only once there has been time to read. */
export function Confirmation({ item, action, decision, onCancel, onConfirm }: Props) {
  const [isRead, setRead] = useState(false);
  useTimeout(() => setRead(true), READING_MS, { autoInvoke: true });
  return (
    <Dialog title={texts.confirm} onClose={onCancel}>
      <p className="prose quiet">{[item.product, item.shop.name].filter(Boolean).join(" · ")}</p>
      <Text fw={700} size="lg" className="prose">
        {decisionLabel(shared, decision, { actions: [action], price: priceOf(item) })}
      </Text>
      {decision.comment ? (
        <section>
          <h3>{texts.comment}</h3>
          <p className="prose reply">{decision.comment}</p>
        </section>
      ) : (
        <Text size="sm" c="dimmed">
          {texts.noComment}
        </Text>
      )}
      {hasContacts(decision.comment) && <p className="caution">{shared.cases.contactsInComment}</p>}
      <Text size="sm">{texts.final}</Text>
      <Group justify="end" gap="xs">
        <Button variant="default" onClick={onCancel} data-autofocus>
          {t.frame.cancel}
        </Button>
        <Button disabled={!isRead} onClick={onConfirm}>
          {texts.send}
        </Button>
      </Group>
    </Dialog>
  );
}
