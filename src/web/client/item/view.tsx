import { Alert, Anchor, Button, Group, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { isOneOf, WITH_PERSON } from "../../../domain/replies/lifecycle.ts";
import { ChatView } from "../case/chat.tsx";
import { ClaimView } from "../case/claim.tsx";
import { api } from "../requests.ts";
import { Trouble } from "../states.tsx";
import { t, timeOf } from "../texts.ts";
import { BuyersWords } from "./buyer.tsx";
import { detailsOf, Evidence } from "./details.tsx";
import { Editor, typedFor } from "./editor.tsx";
import { KeyButton } from "./keys.tsx";
import { Marked } from "./marked.tsx";
import { Decisions, Heading, type ItemProps, Reasons } from "./parts.tsx";
import { Remember } from "./remember.tsx";

function ReplyView({ item, onDecide, onEdited, onBack }: ItemProps) {
  const { state, shop, findings, edited_by } = item;
  const details = useQuery(detailsOf(item));
  const { answer_by, same_ratings = 0 } = details.data ?? {};
  const waits = isOneOf(state, WITH_PERSON);
  const [editing, setEditing] = useState(typedFor(item) !== null);
  const hold = useMutation({ mutationFn: () => api.post(`/inbox/${item.id}/editing`, { revision: item.revision }) });
  function edit(): void {
    setEditing(true);
    hold.mutate();
  }
  const quotes = findings.map(({ quote }) => quote);
  const reply = waits || state === "approved" ? item.draft : (item.reply ?? item.draft);

  return (
    <article className="item">
      <Heading item={item} facts={[answer_by && t.item.answerBy(timeOf(answer_by))]} onBack={onBack} />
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

const VIEWS = { review: ReplyView, question: ReplyView, chat: ChatView, claim: ClaimView };

/** Give it the item's id as its key, so that nothing that was begun for one item is left for the next. */
export function ItemView(props: ItemProps) {
  const View = VIEWS[props.item.kind];
  return <View {...props} />;
}
