import { Group } from "@mantine/core";
import { Rating } from "../item/list.tsx";
import { Marked } from "../item/marked.tsx";
import { t } from "../texts.ts";
import { Findings, Note } from "./parts.tsx";
import { words } from "./words.ts";

interface Sample {
  title: string;
  rating: number | null;
  text: string;
  draft: string | null;
  findings: { kind: string; quote: string }[];
}

/** A review with a draft that is only for show, and what the checks said of it. */
export function SampleReply({ title, rating, text, draft, findings }: Sample) {
  const quotes = findings.map(({ quote }) => quote);
  return (
    <article className="shop-sample prose">
      <Group gap="xs" wrap="nowrap">
        <Rating kind="review" rating={rating} />
        <span className="row-product">{title}</span>
      </Group>
      <blockquote>{text ? <Marked text={text} quotes={quotes} /> : t.draftCard.noText}</blockquote>
      {draft !== null && (
        <p className="reply">
          <Marked text={draft} quotes={quotes} />
        </p>
      )}
      {draft !== null && findings.length === 0 ? (
        <span className="shop-state status-dot" data-state="working">
          {words.connect.clean}
        </span>
      ) : (
        <Note>
          <b>{words.connect.held}</b>
          {findings.length > 0 && <Findings findings={findings} />}
        </Note>
      )}
    </article>
  );
}
