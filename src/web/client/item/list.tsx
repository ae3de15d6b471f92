import { Badge } from "@mantine/core";
import { memo, useEffect, useRef } from "react";
import { isOneOf, WITH_PERSON } from "../../../domain/replies/lifecycle.ts";
import { caseStateText, priceText } from "../../../wording/cases.ts";
import type { Item } from "../../api/item.ts";
import { isCase, priceOf, shared, words } from "../case/texts.ts";
import { t, timeOf } from "../texts.ts";

type Listed = Pick<Item, "id" | "kind" | "rating" | "product" | "text" | "written_at" | "shop"> &
  Partial<Pick<Item, "urgent" | "edited_by" | "price" | "state">>;

export function Rating({ rating, kind }: Pick<Item, "rating" | "kind">) {
  if (rating === null) return <span className="kind">{t.draftCard[kind]}</span>;
  return (
    <span className="stars" role="img" aria-label={t.item.stars(rating)}>
      {"★".repeat(rating) + "☆".repeat(5 - rating)}
    </span>
  );
}

/** An open chat or claim stays in the list after it has stopped waiting. */
function CaseState({ kind, state }: Listed) {
  if ((kind !== "chat" && kind !== "claim") || !state || isOneOf(state, WITH_PERSON)) return null;
  return <span className="quiet">{caseStateText(shared, kind, state)}</span>;
}

const Row = memo(function Row({
  item,
  open,
  namesShop,
  onOpen,
}: {
  item: Listed;
  open: boolean;
  namesShop: boolean;
  onOpen(id: string): void;
}) {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (open) row.current?.scrollIntoView({ block: "nearest" });
  }, [open]);
  const price = priceOf(item);
  return (
    <li ref={row}>
      <button type="button" className="row" aria-current={open} onClick={() => onOpen(item.id)}>
        <span className="row-top">
          <Rating {...item} />
          {item.urgent && (
            <Badge color="red" size="sm">
              {t.inbox.urgent}
            </Badge>
          )}
          {item.edited_by && <span className="quiet">✏️ {item.edited_by}</span>}
          {namesShop && <span className="quiet row-shop">{item.shop.name}</span>}
          <time className="quiet">{timeOf(item.written_at)}</time>
        </span>
        <span className="row-product">
          {[price && priceText(shared, price), item.product].filter(Boolean).join(" · ")}
        </span>
        <span className="row-text">{item.text || (isCase(item) ? words : t.draftCard).noText}</span>
        <CaseState {...item} />
      </button>
    </li>
  );
});

export function ItemList({
  items,
  label,
  namesShops,
  openId,
  onOpen,
}: {
  items: Listed[];
  label: string;
  namesShops: boolean;
  openId?: string;
  onOpen(id: string): void;
}) {
  return (
    <ul className="rows" aria-label={label}>
      {items.map((item) => (
        <Row key={item.id} item={item} open={item.id === openId} namesShop={namesShops} onOpen={onOpen} />
      ))}
    </ul>
  );
}
