import { Alert, Anchor, Button, Group } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { Link } from "wouter";
import { BEING_DRAFTED, isOneOf, WITH_PERSON } from "../../../domain/replies/lifecycle.ts";
import { caseStateText } from "../../../wording/cases.ts";
import type { CaseDetails } from "../../api/case-details.ts";
import { Evidence } from "../item/details.tsx";
import { Editor, typedFor } from "../item/editor.tsx";
import { Marked } from "../item/marked.tsx";
import { Decisions, Heading, type ItemProps, Reasons } from "../item/parts.tsx";
import { api } from "../requests.ts";
import { Loading, Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { Afterwards, Deadline, orderText, useCaseDetails } from "./parts.tsx";
import { shared, words } from "./texts.ts";
import { Thread } from "./thread.tsx";

/** The messages that have come since the chat was opened, until the person says that they have read them. */
function useUnread(thread: CaseDetails["thread"] | undefined) {
  const ids = thread?.messages.flatMap(({ id, ours }) => (ours ? [] : id));
  const [read, setRead] = useState(ids);
  if (ids && !read) setRead(ids);
  return { unread: (read && ids?.filter((id) => !read.includes(id))) ?? [], markRead: () => setRead(ids) };
}

function Moved({ typing, onRead }: { typing: boolean; onRead(): void }) {
  const note = useRef<HTMLDivElement>(null);
  useEffect(() => {
    note.current?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <Alert ref={note} p="xs">
      <Group gap="xs" justify="space-between">
        {typing ? words.chat.movedWhileTyping : words.chat.moved}
        <Button size="xs" onClick={onRead}>
          {words.chat.read}
        </Button>
      </Group>
    </Alert>
  );
}

export function ChatView(props: ItemProps) {
  const { item, onDecide, onEdited, onBack } = props;
  const { id, state, revision, draft, edited_by } = item;
  const details = useCaseDetails(item);
  const { thread, order, deadline, counterpart } = details.data?.case ?? {};
  const { unread, markRead } = useUnread(thread);
  const waits = isOneOf(state, WITH_PERSON);
  // Details that were asked for after this revision have every message that it answers.
  const isSeen = thread !== undefined && !details.isPlaceholderData && unread.length === 0;

  const [editing, setEditing] = useState(typedFor(item) !== null);
  const { mutate: hold, error: holdError } = useMutation({
    mutationFn: (held: number) => api.post(`/inbox/${id}/editing`, { revision: held }),
  });
  // A hold is on one revision, and a new message brings another.
  useEffect(() => {
    if (editing && waits) hold(revision);
  }, [editing, waits, revision, hold]);
  const heading = [
    editing ? t.draftCard.yourText : waits && t.draftCard.draft,
    !waits && caseStateText(shared, "chat", state),
  ];
  const quotes = item.findings.map(({ quote }) => quote);

  return (
    <article className="item">
      <Heading item={item} facts={[orderText(order)]} onBack={onBack} />
      <Deadline text={deadline} urgent={item.urgent} />
      {counterpart && (
        <Group gap="0 12px" fz="sm">
          <Anchor component={Link} href={`/?item=${counterpart.id}`} underline="always" inherit>
            {words.openClaim}
          </Anchor>
          {counterpart.state}
        </Group>
      )}
      <Trouble error={details.error} retry={details.refetch} />
      {details.isPending && <Loading />}
      {thread && <Thread thread={thread} quotes={quotes} fresh={unread} />}
      {unread.length > 0 && <Moved typing={editing} onRead={markRead} />}
      <Reasons {...item} clean={item.reasons.every((reason) => reason === "chat")} />
      {edited_by && <Alert p="xs">{t.item.editedBy(edited_by)}</Alert>}

      <section>
        <h3>{heading.filter(Boolean).join(" · ")}</h3>
        {editing ? (
          <Editor
            item={item}
            locked={!waits || !isSeen}
            onClose={(saved) => {
              setEditing(false);
              if (saved) onEdited(saved);
            }}
          />
        ) : (
          (waits || state === "approved") && (
            <p className="prose reply">{draft ? <Marked text={draft} quotes={quotes} /> : t.item.noDraft}</p>
          )
        )}
      </section>
      {editing && waits && <Trouble error={holdError} />}
      {!editing && waits && (
        <Decisions
          key={revision}
          {...{ item, onDecide, locked: !isSeen, send: words.chat.send, note: words.chat.final }}
          onEdit={() => setEditing(true)}
        />
      )}
      {!editing && !waits && !isOneOf(state, BEING_DRAFTED) && <Afterwards {...props} mayAct />}
      {details.data && <Evidence {...details.data} />}
    </article>
  );
}
