import { Badge } from "@mantine/core";
import { useEffect, useRef } from "react";
import { HIDDEN } from "../../../domain/buyers/contacts.ts";
import type { CaseDetails } from "../../api/case-details.ts";
import { Marked } from "../item/marked.tsx";
import { timeOf } from "../texts.ts";
import { Attachments } from "./attachments.tsx";
import { shared, words } from "./texts.ts";

interface Props {
  thread: NonNullable<CaseDetails["thread"]>;
  quotes?: string[];
  /** The ids of the messages to mark as new. */
  fresh?: number[];
}

/** Its box is laid out from the bottom, so it opens on the newest message even if it was drawn while hidden. */
export function Thread({ thread: { messages, omitted }, quotes = [], fresh = [] }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const newest = fresh.at(-1);
  useEffect(() => {
    if (newest !== undefined) box.current?.scrollTo({ top: 0 });
  }, [newest]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can reach.
    <div ref={box} className="thread" role="log" aria-label={words.chat.thread} tabIndex={0}>
      <ol>
        {omitted > 0 && <li className="quiet">{words.chat.omitted(omitted)}</li>}
        {messages.map(({ id, author, ours, at, text, attachments }) => (
          <li key={id} className="message" data-author={author} data-fresh={fresh.includes(id)}>
            <span className="quiet">
              <b>{shared.cases.authors[author]}</b>
              {author === "seller" && !ours && `, ${words.chat.inCabinet}`} · <time dateTime={at}>{timeOf(at)}</time>
              {fresh.includes(id) && (
                <Badge component="span" size="sm" ml="xs">
                  {words.chat.fresh}
                </Badge>
              )}
            </span>
            {(text !== "" || attachments.length === 0) && (
              <p className="prose">
                <Marked text={text || words.noText} quotes={quotes} />
              </p>
            )}
            <Attachments files={attachments} />
          </li>
        ))}
        {messages.some(({ text }) => text.includes(HIDDEN)) && <li className="quiet">{words.hidden}</li>}
      </ol>
    </div>
  );
}
