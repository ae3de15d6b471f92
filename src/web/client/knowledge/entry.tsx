import { Button, Group, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import type { EntryAct } from "../../api/knowledge/changes.ts";
import type { EntryDetails } from "../../api/knowledge/entry.ts";
import { Notes } from "../files/parts.tsx";
import type { PageProps } from "../layout.tsx";
import { Dialog } from "../layout.tsx";
import { api, queries } from "../requests.ts";
import { Loaded, Trouble } from "../states.tsx";
import { named, t, timeOf } from "../texts.ts";
import { useAddress } from "./address.ts";
import { EntryForm } from "./form.tsx";
import { entryName, Standing } from "./table.tsx";
import { facts, knowledge, words } from "./texts.ts";

const reloadKnowledge = () => queries.invalidateQueries({ queryKey: ["knowledge"] });

function Conflicts({ entry: { conflicts, how_to_settle } }: { entry: EntryDetails }) {
  const { hrefOf } = useAddress();
  if (conflicts.length === 0) return null;
  return (
    <>
      <ul className="entry-quotes">
        {conflicts.map(({ entry, heading, quote }) => (
          <li key={heading + quote} className="prose">
            <p className="quiet">{heading}</p>
            <p>{quote}</p>
            {entry && <Link href={hrefOf({ entry })}>{knowledge.conflicts.open(entry)}</Link>}
          </li>
        ))}
      </ul>
      <Text size="sm">{how_to_settle.join(" ")}</Text>
    </>
  );
}

function Actions({ entry, onEdit }: { entry: EntryDetails; onEdit(): void }) {
  const { id, version, standing } = entry;
  // A yes to removing holds only for the version that was asked about.
  const [askedOf, setAskedOf] = useState<number>();
  const acting = useMutation({
    mutationFn: (act: EntryAct) => api.post(`/knowledge/${id}/${act}`, { version }),
    onSettled: reloadKnowledge,
  });
  const act = (name: EntryAct, label: string, look?: object) => (
    <Button key={name} disabled={acting.isPending} onClick={() => acting.mutate(name)} {...look}>
      {label}
    </Button>
  );
  const plain = (label: string, onClick: () => void) => (
    <Button key={label} variant="default" onClick={onClick} autoFocus={label === t.frame.cancel}>
      {label}
    </Button>
  );
  function buttons() {
    const { buttons: labels } = facts;
    if (standing === "removed") return entry.restorable && act("restore", words.entry.restore);
    if (askedOf === version)
      return [act("remove", labels.remove, { color: "red" }), plain(t.frame.cancel, () => setAskedOf(undefined))];
    if (entry.unsaved_text)
      return [act("confirm", labels.save), act("discard", labels.discard, { variant: "default" })];
    return [
      (standing !== "in_use" || entry.expires_at !== null) && act("confirm", labels.confirm),
      plain(labels.correct, onEdit),
      plain(labels.askRemove, () => setAskedOf(version)),
    ];
  }
  return (
    <>
      <Trouble error={acting.error} />
      {askedOf === version && <p className="caution">{facts.confirmRemoval}</p>}
      <Group gap="xs">{buttons()}</Group>
    </>
  );
}

function History({ entry }: { entry: EntryDetails }) {
  return (
    <section>
      <h3>{t.item.history}</h3>
      <ol className="entry-history">
        {entry.history.map(({ id, at, change, by, text }) => {
          const isWritten = change === "added" || change === "corrected";
          const author = by ?? (isWritten && knowledge.commandLine);
          return (
            <li key={id} className="prose">
              <p className="quiet">{[timeOf(at), named(facts.changes, change), author].filter(Boolean).join(" · ")}</p>
              {isWritten && <p>{text}</p>}
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function EntryView({ entry, onEdit }: { entry: EntryDetails; onEdit(): void }) {
  return (
    <>
      <Group justify="space-between" gap="2px 16px" fz="sm">
        <span className="prose">{`${entry.shop.name} · ${entry.about}`}</span>
        <Standing entry={entry} />
      </Group>
      <div className="reply prose">
        {entry.question && <p className="quiet">{entry.question}</p>}
        {entry.shown_text}
      </div>
      {entry.unsaved_text && (
        <div className="reply prose">
          <p className="quiet">{facts.proposed}</p>
          {entry.unsaved_text}
        </div>
      )}
      <Notes notes={entry.notes} />
      <Conflicts entry={entry} />
      {entry.changeable ? (
        <Actions key={entry.id} entry={entry} onEdit={onEdit} />
      ) : (
        <p className="quiet">{knowledge.ownersOnly}</p>
      )}
      <History entry={entry} />
    </>
  );
}

/** The entry that the URL names, or the form for a new one. */
export function EntryDialog({ person }: PageProps) {
  const address = useAddress();
  const id = Number(address.get("entry")) || undefined;
  const found = useQuery({
    queryKey: ["knowledge", "entry", id],
    queryFn: () => api.get<EntryDetails>(`/knowledge/${id}`),
    enabled: id !== undefined,
    // A form must not start from a version that was read long ago.
    gcTime: 0,
  });
  const [saved, setSaved] = useState<{ id: number; version: number; known: boolean }>();
  const [opener] = useState(document.activeElement);
  function close(): void {
    address.set({ entry: "", edit: "", topic: "" });
    if (opener instanceof HTMLElement) setTimeout(() => opener.focus());
  }
  async function showSaved(entry: EntryDetails, known: boolean): Promise<void> {
    await reloadKnowledge();
    setSaved({ id: entry.id, version: entry.version, known });
    address.set({ entry: entry.id, edit: "", topic: "" });
  }
  const form = { person, onSaved: showSaved, onRefused: reloadKnowledge };
  const title = id === undefined ? knowledge.form.title : found.data ? entryName(found.data) : knowledge.number(id);
  return (
    <Dialog title={title} size="lg" onClose={close}>
      {id === undefined ? (
        <EntryForm {...form} onCancel={close} />
      ) : (
        <Loaded query={found}>
          {(entry) =>
            address.get("edit") && entry.changeable && entry.standing !== "removed" ? (
              <EntryForm key={id} {...form} entry={entry} onCancel={() => address.set({ edit: "" })} />
            ) : (
              <>
                {saved?.id === id && saved.version === entry.version && (
                  <Group justify="space-between" gap="xs">
                    <Text role="status" fw={600}>
                      {saved.known ? knowledge.form.known : t.account.saved}
                    </Text>
                    <Button variant="subtle" size="compact-sm" onClick={() => address.set({ entry: "new" })}>
                      {words.entry.more}
                    </Button>
                  </Group>
                )}
                <EntryView entry={entry} onEdit={() => address.set({ edit: 1 })} />
              </>
            )
          }
        </Loaded>
      )}
    </Dialog>
  );
}
