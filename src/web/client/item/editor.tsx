import { Alert, Button, Group, Kbd, Stack, Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Item } from "../../api/item.ts";
import { api } from "../requests.ts";
import { Trouble } from "../states.tsx";
import { t } from "../texts.ts";

const PREFIX = "otklik.typed.";

/** What a person has typed and not saved, which outlives a reload. */
export const typedFor = ({ id }: Item) => localStorage.getItem(PREFIX + id);

export const keepTyped = ({ id }: Item, text: string) => localStorage.setItem(PREFIX + id, text);
export const forgetTyped = ({ id }: Item) => localStorage.removeItem(PREFIX + id);

/** It may quote buyers, so it does not stay on the machine after its writer has left. */
export function forgetAllTyped(): void {
  for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
}

/** Saving makes a revision that is checked and shown. It publishes nothing. While `locked`, one can only type. */
export function Editor({
  item,
  locked = false,
  onClose,
}: {
  item: Item;
  locked?: boolean;
  onClose(saved?: Item): void;
}) {
  const standing = (item.state === "published" ? item.reply : item.draft) ?? "";
  const [text, setText] = useState(typedFor(item) ?? standing);
  const [began] = useState(standing);

  function close(saved?: Item): void {
    forgetTyped(item);
    // If this is lost, the hold ends by itself.
    api.delete(`/inbox/${item.id}/editing`).catch(() => {});
    onClose(saved);
  }
  const save = useMutation({
    mutationFn: () => api.post<Item>(`/inbox/${item.id}/edit`, { revision: item.revision, text }),
    onSuccess: (saved) => close(saved),
  });

  return (
    <Stack gap="xs">
      {standing !== began && standing !== "" && !save.isPending && (
        <Alert p="xs" className="prose">{`${t.item.changed}\n${standing}`}</Alert>
      )}
      <Textarea
        aria-label={t.draftCard.yourText}
        autoFocus
        autosize
        minRows={4}
        size="md"
        value={text}
        onFocus={({ target }) => target.setSelectionRange(target.value.length, target.value.length)}
        onChange={({ target: { value } }) => {
          setText(value);
          keepTyped(item, value);
        }}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
          if (key === "Enter" && (ctrlKey || metaKey) && !locked && !save.isPending) save.mutate();
          // A slip of the finger must not throw typed words away.
          if (key === "Escape") text === standing ? close() : currentTarget.blur();
        }}
      />
      <Trouble error={save.error} />
      <Group gap="xs">
        <Button
          disabled={locked}
          loading={save.isPending}
          onClick={() => save.mutate()}
          rightSection={
            <Kbd size="xs" aria-hidden>
              Ctrl ↵
            </Kbd>
          }
        >
          {t.item.save}
        </Button>
        <Button variant="default" onClick={() => close()}>
          {t.frame.cancel}
        </Button>
      </Group>
    </Stack>
  );
}
