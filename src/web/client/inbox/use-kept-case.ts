import { useQuery } from "@tanstack/react-query";
import { useCallback, useState } from "react";
import type { Item } from "../../api/item.ts";
import { isCase } from "../case/texts.ts";
import { api, REFRESH_MS, Refused } from "../requests.ts";

/**
 * Keeps the open chat or claim in its place when it leaves the list by somebody else's act, as a chat does with each new
 * message. Otherwise the next item would come up under the hands of a person who is typing.
 */
export function useKeptCase(listed: Item[]) {
  const [kept, setKept] = useState<{ item: Item; index: number }>();
  const away = kept && !listed.some(({ id }) => id === kept.item.id) ? kept : undefined;
  const { data: now, error } = useQuery({
    queryKey: ["inbox", "item", away?.item.id, away?.item.revision],
    queryFn: () => api.get<Item>(`/inbox/${away?.item.id}`),
    enabled: away !== undefined,
    refetchInterval: REFRESH_MS,
    gcTime: 0,
  });
  const isGone = error instanceof Refused && error.status === 404;
  const items =
    away && !isGone ? [...listed.slice(0, away.index), now ?? away.item, ...listed.slice(away.index)] : listed;

  /** Call it while rendering, with the item that is open. */
  function keep(item: Item | undefined, index: number): void {
    if (!item || !isCase(item)) {
      if (kept) setKept(undefined);
    } else if (listed.includes(item) && (kept?.item !== item || kept.index !== index)) setKept({ item, index });
  }
  return { items, keep, release: useCallback(() => setKept(undefined), []) };
}
