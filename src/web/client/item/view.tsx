import { Alert, Anchor, Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { isOneOf, WITH_PERSON } from "../../../domain/replies/lifecycle.ts";
import { wasSentBefore } from "../../../domain/replies/reasons.ts";
import type { Item } from "../../api/item.ts";
import { api } from "../requests.ts";
import { submitted, Trouble } from "../states.tsx";
import { named, t, timeOf } from "../texts.ts";
import { BuyersWords } from "./buyer.tsx";
import { detailsOf, Evidence } from "./details.tsx";
import { Editor, typedFor } from "./editor.tsx";
import { KeyButton } from "./keys.tsx";
import { Rating } from "./list.tsx";
import { Marked } from "./marked.tsx";
import { Remember } from "./remember.tsx";

export type Decision = "approve" | "skip" | "snooze" | "rewrite" | "reopen" | "undo";

interface Props {
  item: Item;
  onDecide(item: Item, decision: Decision, more?: object): void;
  onEdited(item: Item): void;
  onBack(): void;
}

function Reasons({ reasons, findings, clean }: Item) {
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

function Decisions({ item, onDecide, onEdit }: Pick<Props, "item" | "onDecide"> & { onEdit(): void }) {
  const [asking, setAsking] = useState<"wish" | "time">();
  const [taken, hasDraft] = [item.edited_by !== null, item.draft !== null];
  const ask = (what: typeof asking) => () => setAsking(asking === what ? undefined : what);
  return (
    <Stack gap="xs" onKeyDown={({ key }) => key === "Escape" && setAsking(undefined)}>
      <Group gap="xs">
        {hasDraft && (
          <KeyButton letter="P" variant="filled" disabled={taken} onClick={() => onDecide(item, "approve")}>
            {wasSentBefore(item.reasons) ? t.buttons.resend : t.item.publish}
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
      {asking === "time" && (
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
      )}
    </Stack>
  );
}

/** Give it the item's id as its key, so that nothing that was begun for one item is left for the next. */
export function ItemView({ item, onDecide, onEdited, onBack }: Props) {
  const { state, shop, product, buyer_name, findings, edited_by } = item;
  const details = useQuery(detailsOf(item));
  const { answer_by, same_ratings = 0 } = details.data ?? {};
  const waits = isOneOf(state, WITH_PERSON);
  const [editing, setEditing] = useState(typedFor(item) !== null);
  const hold = useMutation({ mutationFn: () => api.post(`/inbox/${item.id}/editing`, { revision: item.revision }) });
  function edit(): void {
    setEditing(true);
    hold.mutate();
  }
  const title = product || t.draftCard[item.kind];
  const quotes = findings.map(({ quote }) => quote);
  const reply = waits || state === "approved" ? item.draft : (item.reply ?? item.draft);

  return (
    <article className="item">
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
        <Group gap="xs" className="quiet">
          <Rating {...item} />
          {[buyer_name, shop.name, timeOf(item.written_at), answer_by && t.item.answerBy(timeOf(answer_by))]
            .filter(Boolean)
            .join(" · ")}
        </Group>
      </header>
      <BuyersWords item={item} quotes={quotes} />
      <Reasons {...item} />
      {edited_by && <Alert p="xs">{t.item.editedBy(edited_by)}</Alert>}
      {item.reply !== null && waits && (
        <section>
          <h3>{t.item.standing}</h3>
          <p className="prose">{item.reply}</p>
        </section>
      )}
      {item.reply !== null && (waits || editing) && <Text size="sm">{t.corrections[item.marketplace]}</Text>}

      <section>
        <h3>
          {waits
            ? item.reply === null
              ? t.draftCard.draft
              : t.item.correction
            : item.revision > 0
              ? t.states[state]
              : t.draftCard.reply}
        </h3>
        {editing ? (
          <Editor
            item={item}
            onClose={(saved) => {
              setEditing(false);
              if (saved) onEdited(saved);
            }}
          />
        ) : (
          <p className="prose reply">
            {reply ? <Marked text={reply} quotes={quotes} /> : waits ? t.item.noDraft : "—"}
          </p>
        )}
      </section>
      {editing && <Trouble error={hold.error} />}
      {!editing && waits && <Decisions key={item.revision} item={item} onDecide={onDecide} onEdit={edit} />}
      {!editing && !waits && (
        <Group gap="xs">
          {details.data?.correctable && (
            <KeyButton letter="E" onClick={edit}>
              {t.item.correct}
            </KeyButton>
          )}
          {state === "approved" && (
            <Button variant="default" onClick={() => onDecide(item, "undo")}>
              {t.inbox.undo}
            </Button>
          )}
          {state === "dismissed" && item.revision > 0 && (
            <Button variant="default" onClick={() => onDecide(item, "reopen")}>
              {t.item.reopen}
            </Button>
          )}
        </Group>
      )}
      {!editing && !waits && <Remember item={item} />}
      {waits && same_ratings > 1 && (
        <Anchor component={Link} href={`/shops/${shop.id}/templates`} size="sm">
          {t.item.sameRatings(same_ratings)}
        </Anchor>
      )}
      <Trouble error={details.error} retry={details.refetch} />
      {details.data && <Evidence {...details.data} />}
    </article>
  );
}
