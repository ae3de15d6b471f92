// What the views of a chat and a claim share.

import "./case.css";
import { Button, Group } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { CaseDetails } from "../../api/case-details.ts";
import type { Item } from "../../api/item.ts";
import { detailsOf } from "../item/details.tsx";
import type { ItemProps } from "../item/parts.tsx";
import { REFRESH_MS } from "../requests.ts";
import { t } from "../texts.ts";
import { words } from "./texts.ts";

/** A claim's details count its product's sales, and change little. */
const CLAIM_REFRESH_MS = 30_000;

/** While a new revision's details load, the earlier ones stay in view as `isPlaceholderData`. */
export const useCaseDetails = (item: Item) =>
  useQuery({
    ...detailsOf(item),
    // A claim's chat may have gone on since its details were prefetched.
    staleTime: 0,
    placeholderData: keepPreviousData,
    refetchInterval: item.kind === "chat" ? REFRESH_MS : CLAIM_REFRESH_MS,
  });

export function orderText(order: CaseDetails["order"] | undefined) {
  return order && [words.order(order.id), order.size && words.size(order.size), order.price].filter(Boolean).join(", ");
}

export function Deadline({ text, urgent }: { text?: string | null; urgent: boolean }) {
  if (!text) return null;
  return (
    <p className="deadline" data-urgent={urgent}>
      {text}
    </p>
  );
}

/** What is left to do with a case that does not wait for a person. */
export function Afterwards({ item, onDecide, onBack, mayAct }: ItemProps & { mayAct: boolean }) {
  return (
    <Group gap="xs">
      {mayAct && item.state === "approved" && <Button onClick={() => onDecide(item, "undo")}>{t.inbox.undo}</Button>}
      {mayAct && item.state === "dismissed" && (
        <Button variant="default" onClick={() => onDecide(item, "reopen")}>
          {t.item.reopen}
        </Button>
      )}
      <Button variant="default" onClick={onBack}>
        {t.frame.close}
      </Button>
    </Group>
  );
}
