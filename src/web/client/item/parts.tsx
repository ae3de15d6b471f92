// What the views of every kind of item share.

import { Alert, Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { Link } from "wouter";
import { wasSentBefore } from "../../../domain/replies/reasons.ts";
import type { Item } from "../../api/item.ts";
import { submitted } from "../states.tsx";
import { named, t, timeOf } from "../texts.ts";
import { KeyButton } from "./keys.tsx";
import { Rating } from "./list.tsx";

export type Decision = "approve" | "decide" | "skip" | "snooze" | "rewrite" | "reopen" | "undo";

export interface ItemProps {
  item: Item;
  onDecide(item: Item, decision: Decision, more?: object): void;
  onEdited(item: Item): void;
  onBack(): void;
}

export function Reasons({ reasons, findings, clean }: Item) {
  if (reasons.length === 0) return null;
  const lines = reasons.map((reason) => {
    const quotes = findings.filter(({ kind }) => kind === reason).map(({ quote }) => `«${quote}»`);
    return <div key={reason}>{[named(t.reasons, reason), quotes.join(", ")].filter(Boolean).join(": ")}</div>;
  });
  if (clean)
    return (
      <Text component="div" size="sm" c="dimmed">
        {lines}
      </Text>
    );
  return (
    <Alert color="orange" p="xs" role="note">
      {lines}
    </Alert>
  );
}

type Deciding = Pick<ItemProps, "item" | "onDecide">;

export function Snoozes({ item, onDecide }: Deciding) {
  return (
    <Group gap="xs">
      {Object.entries(t.snoozes).map(([until, title], index) => (
        <Button
          key={until}
          variant="default"
          size="xs"
          autoFocus={index === 0}
          onClick={() => onDecide(item, "snooze", { until })}
        >
          {title}
        </Button>
      ))}
    </Group>
  );
}

interface DecisionsProps extends Deciding {
  onEdit(): void;
  /** The words of the button that approves. */
  send?: string;
  /** What to know before approving. */
  note?: string;
  locked?: boolean;
}

export function Decisions({ item, onDecide, onEdit, send = t.item.publish, note, locked = false }: DecisionsProps) {
  const [asking, setAsking] = useState<"wish" | "time">();
  const [taken, hasDraft] = [locked || item.edited_by !== null, item.draft !== null];
  const ask = (what: typeof asking) => () => setAsking(asking === what ? undefined : what);
  return (
    <Stack gap="xs" onKeyDown={({ key }) => key === "Escape" && setAsking(undefined)}>
      <Group gap="xs">
        {hasDraft && (
          <KeyButton letter="P" variant="filled" disabled={taken} onClick={() => onDecide(item, "approve")}>
            {wasSentBefore(item.reasons) ? t.buttons.resend : send}
          </KeyButton>
        )}
        <KeyButton letter="E" variant={hasDraft ? "default" : "filled"} disabled={taken} onClick={onEdit}>
          {hasDraft ? t.item.edit : t.item.answer}
        </KeyButton>
        {hasDraft && (
          <KeyButton letter="R" disabled={taken} onClick={ask("wish")}>
            {t.item.rewrite}
          </KeyButton>
        )}
        <KeyButton letter="L" disabled={taken} onClick={ask("time")}>
          {t.item.later}
        </KeyButton>
        <KeyButton letter="S" disabled={taken} onClick={() => onDecide(item, "skip")}>
          {item.reply === null ? t.item.skip : t.item.keep}
        </KeyButton>
      </Group>
      {asking === "wish" && (
        <form onSubmit={submitted((fields) => onDecide(item, "rewrite", fields))}>
          <TextInput
            name="instruction"
            aria-label={t.item.wish}
            placeholder={t.item.wish}
            autoFocus
            required
            maxLength={500}
          />
        </form>
      )}
      {asking === "time" && <Snoozes item={item} onDecide={onDecide} />}
      {note && hasDraft && <p className="quiet">{note}</p>}
    </Stack>
  );
}

export function Heading({
  item,
  facts,
  onBack,
}: Pick<ItemProps, "item" | "onBack"> & { facts: (string | null | undefined)[] }) {
  const { shop, buyer_name } = item;
  const title = item.product || t.draftCard[item.kind];
  return (
    <>
      <Button variant="subtle" size="compact-sm" className="back" onClick={onBack}>
        ← {t.inbox.back}
      </Button>
      <header>
        <h2>
          {item.sku ? (
            <Link className="product-link" href={`/products/${shop.id}/${encodeURIComponent(item.sku)}`}>
              {title}
            </Link>
          ) : (
            title
          )}
        </h2>
        <Group gap="0 10px" className="quiet">
          <Rating {...item} />
          {[buyer_name, shop.name, timeOf(item.written_at), ...facts].filter(Boolean).join(" · ")}
        </Group>
      </header>
    </>
  );
}
