import { Button, VisuallyHidden } from "@mantine/core";
import { Link } from "wouter";
import { isPlaced } from "../../../domain/knowledge/entry.ts";
import type { Entry } from "../../api/knowledge/entry.ts";
import { t } from "../texts.ts";
import { useAddress } from "./address.ts";
import { facts, knowledge, words } from "./texts.ts";

export const entryName = ({ kind, id }: Entry) => `${t.kinds[kind]} ${knowledge.number(id)}`;

export function Standing({ entry: { standing } }: { entry: Entry }) {
  return (
    <span className="standing status-dot" data-standing={standing}>
      {words.standings[standing]}
    </span>
  );
}

interface TableProps {
  entries: Entry[];
  namesShop: boolean;
  isOwner: boolean;
  /** The rows are those of the filters before. */
  isStale: boolean;
}

export function EntryTable({ entries, namesShop, isOwner, isStale }: TableProps) {
  const address = useAddress();
  return (
    <table className="entries" aria-label={words.tabs.entries} aria-busy={isStale}>
      <thead>
        <tr>
          {Object.values(words.columns).map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
          <th scope="col">
            <VisuallyHidden>{facts.buttons.correct}</VisuallyHidden>
          </th>
        </tr>
      </thead>
      <tbody>
        {entries.map((entry) => (
          <tr key={entry.id}>
            <th scope="row">
              <Link href={address.hrefOf({ entry: entry.id })}>{entryName(entry)}</Link>
            </th>
            <td className="entry-text prose">
              {entry.question && <p className="quiet">{entry.question}</p>}
              <p>{entry.text}</p>
              {entry.standing === "in_use" && entry.notes[0] && <p className="quiet">{entry.notes[0].text}</p>}
            </td>
            <td className="entry-about prose">
              {entry.about}
              {namesShop && <p className="quiet">{entry.shop.name}</p>}
            </td>
            <td className="quiet">{entry.author ?? knowledge.commandLine}</td>
            <td className="entry-standing">
              <Standing entry={entry} />
            </td>
            <td>
              {entry.standing !== "removed" && (isOwner || !isPlaced(entry)) && (
                <Button
                  size="compact-sm"
                  variant="subtle"
                  aria-label={words.entry.correctOne(knowledge.number(entry.id))}
                  onClick={() => address.set({ entry: entry.id, edit: 1 })}
                >
                  {facts.buttons.correct}
                </Button>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
