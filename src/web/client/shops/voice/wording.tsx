// Typing a wording, which is saved only from its preview, and resetting one.

import { Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Shop } from "../../../api/shops/status.ts";
import type { WordingPreview, WordingTarget } from "../../../api/shops/wordings.ts";
import { Confirmed, Dialog } from "../../layout.tsx";
import { api } from "../../requests.ts";
import { submitted, Trouble } from "../../states.tsx";
import { t } from "../../texts.ts";
import { voiceTexts, voiceWords } from "../words.ts";
import { useSave } from "./outcomes.tsx";

interface Wording {
  shop: Shop;
  target: WordingTarget;
  title: string;
  /** What to write, and within what limits. */
  ask: string;
  hint: string;
  current: string;
  /** What saving this text will do, if the preview alone does not show it. */
  effect?(text: string): string;
}

function Editor({ shop, target, title, ask, hint, current, effect, onClose }: Wording & { onClose(): void }) {
  const [text, setText] = useState(current);
  const preview = useMutation({
    mutationFn: () => api.post<WordingPreview>(`/shops/${shop.id}/voice/previews`, { ...target, text }),
  });
  const shown = preview.data;
  const save = useSave(shop, `voice/previews/${shown?.id}`);
  function submit() {
    save.reset();
    // A refused save has used its preview up.
    if (shown) save.mutate({ seen: shown.seen }, { onSuccess: onClose, onError: preview.reset });
    else preview.mutate();
  }
  return (
    <Dialog title={title} size="lg" onClose={onClose}>
      <form onSubmit={submitted(submit)}>
        <Stack gap="sm">
          <Text size="sm" className="prose">
            {ask}
          </Text>
          <Textarea
            {...{ "aria-label": voiceTexts.text, placeholder: hint, value: text, resize: "vertical" }}
            rows={target.setting === "templates" ? 7 : 3}
            onChange={(event) => {
              setText(event.target.value);
              preview.reset();
            }}
            data-autofocus
          />
          <Trouble error={preview.error ?? save.error} />
          <Stack gap="xs" role="status">
            {shown && <b>{voiceWords.preview}</b>}
            {[...new Set(shown?.samples)].map((sample) => (
              <p key={sample} className="reply prose">
                {sample}
              </p>
            ))}
            {shown && <p className="quiet">{[effect?.(text.trim()), voiceWords.unsaved.about].join(" ")}</p>}
          </Stack>
          <Group justify="end" gap="xs">
            <Button variant="default" onClick={onClose}>
              {t.frame.cancel}
            </Button>
            {/* Two buttons, so that a held key does not save what it has just previewed. */}
            <Button key={shown?.id} type="submit" loading={preview.isPending || save.isPending}>
              {shown ? voiceWords.unsaved.save : voiceTexts.show}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}

export function Write({ label, ...wording }: Wording & { label: string }) {
  const [isWriting, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" onClick={open}>
        {label}
      </Button>
      {isWriting && <Editor {...wording} onClose={close} />}
    </>
  );
}

interface ResetProps {
  shop: Shop;
  target: WordingTarget | { setting: "stop_words" };
  seen: string;
  title: string;
  label?: string;
}

export function Reset({ shop, target, seen, title, label = voiceWords.reset }: ResetProps) {
  const reset = useSave(shop, "voice/reset");
  return (
    <Confirmed
      label={label}
      question={voiceWords.confirmReset(title)}
      act={() => reset.mutateAsync({ ...target, seen })}
    />
  );
}
