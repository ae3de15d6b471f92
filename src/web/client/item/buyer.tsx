import { Anchor, Group } from "@mantine/core";
import { useState } from "react";
import type { Item } from "../../api/item.ts";
import { t } from "../texts.ts";
import { Marked } from "./marked.tsx";

/** A photo on a host that the pages may not load from stays a link. */
function Photo({ url, number }: { url: string; number: number }) {
  const [failed, setFailed] = useState(false);
  const title = t.item.photo(number);
  return (
    <Anchor href={/^https?:\/\//.test(url) ? url : undefined} target="_blank" rel="noreferrer">
      {failed ? title : <img src={url} alt={title} className="photo" onError={() => setFailed(true)} />}
    </Anchor>
  );
}

export function BuyersWords({ item, quotes }: { item: Item; quotes: string[] }) {
  const parts = Object.entries({ comment: item.comment, pros: item.pros, cons: item.cons, tags: item.tags.join(", ") });
  const labels: Record<string, string> = { pros: t.draftCard.pros, cons: t.draftCard.cons, tags: t.draftCard.tags };
  return (
    <>
      <blockquote className="prose">
        {item.text === "" && t.draftCard.noText}
        {parts
          .filter(([, words]) => words.trim())
          .map(([part, words]) => (
            <p key={part}>
              {labels[part] && <b className="quiet">{labels[part]}: </b>}
              <Marked text={words} quotes={quotes} />
            </p>
          ))}
      </blockquote>
      {item.photos.length > 0 && (
        <Group gap="xs">
          {item.photos.map((url, index) => (
            <Photo key={url} url={url} number={index + 1} />
          ))}
        </Group>
      )}
    </>
  );
}
