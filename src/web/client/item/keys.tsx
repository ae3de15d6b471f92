import { Button, type ButtonProps, Kbd } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";

/** By the key's place, so that it works under a Russian layout too. A held key repeats only if it is `repeating`. */
export function useKey(letter: string, act: (() => void) | undefined, { repeating = false } = {}): void {
  useWindowEvent("keydown", (event) => {
    const { code, ctrlKey, metaKey, altKey, repeat, target } = event;
    if (!act || code !== `Key${letter}` || ctrlKey || metaKey || altKey || (repeat && !repeating)) return;
    const isTyping = target instanceof Element && target.closest("textarea, select, input:not([type=radio])");
    if (isTyping || document.querySelector("[role=dialog]")) return;
    event.preventDefault();
    act();
  });
}

export function KeyButton({ letter, onClick, ...rest }: ButtonProps & { letter: string; onClick(): void }) {
  useKey(letter, rest.disabled ? undefined : onClick);
  const hint = (
    <Kbd size="xs" aria-hidden>
      {letter}
    </Kbd>
  );
  return (
    <Button variant="default" aria-keyshortcuts={letter} rightSection={hint} onClick={() => onClick()} {...rest} />
  );
}
