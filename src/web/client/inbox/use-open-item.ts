import { useCallback, useLayoutEffect, useRef, useState } from "react";
import type { Item } from "../../api/item.ts";

/** Nobody reads a draft in less, so a key that comes sooner was meant for the draft that it has replaced. */
export const READING_MS = 1000;

/** Which item is open. When it leaves the list, the one that takes its place opens. */
export function useOpenItem(items: readonly Item[]) {
  const [chosenId, setChosenId] = useState<string>();
  const last = useRef({ index: 0, id: "", shown: "", replacedAt: 0, byPerson: true });
  const placeOf = (wanted?: string) => items.findIndex(({ id }) => id === wanted);
  const index =
    [placeOf(chosenId), placeOf(last.current.id)].find((at) => at >= 0) ??
    Math.min(last.current.index, items.length - 1);
  const item = items[index];
  const shown = item ? `${item.id} ${item.revision}` : "";

  useLayoutEffect(() => {
    const before = last.current;
    if (!item) return;
    if (shown === before.shown) return void Object.assign(before, { index });
    last.current = { index, id: item.id, shown, replacedAt: before.byPerson ? 0 : Date.now(), byPerson: false };
  });

  /** Says that the next change of the open draft is this person's own doing. */
  const expectChange = useCallback(() => Object.assign(last.current, { byPerson: true }), []);
  const open = useCallback(
    (id?: string) => {
      if (id !== last.current.id) expectChange();
      setChosenId(id);
    },
    [expectChange],
  );
  return { item, index, open, expectChange, wasJustReplaced: () => Date.now() - last.current.replacedAt < READING_MS };
}
