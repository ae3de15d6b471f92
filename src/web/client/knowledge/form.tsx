import { Button, Group, Stack } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { isPlaced } from "../../../domain/knowledge/entry.ts";
import type { Added, EntryInput, Preview } from "../../api/knowledge/changes.ts";
import type { EntryDetails } from "../../api/knowledge/entry.ts";
import { Notes } from "../files/parts.tsx";
import type { PageProps } from "../layout.tsx";
import { api } from "../requests.ts";
import { submitted, Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { useAddress } from "./address.ts";
import { type Draft, draftOf, inputOf, newDraft } from "./draft.ts";
import { Fields } from "./fields.tsx";
import { TYPING_MS } from "./pickers.tsx";
import { knowledge, words } from "./texts.ts";

/** The preview follows the typing, and `isFit` says that it shows this very input and found no fault. */
function usePreview(input: EntryInput | undefined) {
  const typed = JSON.stringify(input ?? null);
  const [settled] = useDebouncedValue(typed, TYPING_MS);
  const preview = useQuery({
    queryKey: ["entry-preview", settled],
    queryFn: () => api.post<Preview>("/knowledge-preview", JSON.parse(settled)),
    enabled: settled !== "null",
    placeholderData: keepPreviousData,
  });
  const shown = input && preview.data;
  return { preview, shown, isFit: settled === typed && !preview.isPlaceholderData && shown?.fault === null };
}

/** By the entry's id, or by the filters that a new one began with. A stray Escape or click closes the dialog, and must not lose what was typed. */
const unsaved = new Map<number | string, { draft: Draft; version?: number }>();

interface FormProps extends PageProps {
  /** The one to correct, as it is now. */
  entry?: EntryDetails;
  onSaved(entry: EntryDetails, known: boolean): Promise<void>;
  onRefused(): void;
  onCancel(): void;
}

/** Nothing is saved before it has been shown as buyers will read it. */
export function EntryForm({ person, entry, onSaved, onRefused, onCancel }: FormProps) {
  const { get } = useAddress();
  const key = entry?.id ?? ["shop", "sku", "kind", "topic"].map(get).join();
  const kept = unsaved.get(key);
  const [draft, setDraft] = useState(() => kept?.draft ?? (entry ? draftOf(entry) : newDraft(person, get)));
  const [version, setVersion] = useState(kept?.version ?? entry?.version);
  const input = inputOf(draft);
  const { preview, shown, isFit } = usePreview(input);
  const saving = useMutation({
    async mutationFn({ shop, ...parts }: EntryInput): Promise<Added> {
      if (!entry) return api.post("/knowledge", { shop, ...parts });
      return { known: false, entry: await api.post(`/knowledge/${entry.id}/correct`, { version, ...parts }) };
    },
    onSuccess(saved) {
      unsaved.delete(key);
      return onSaved(saved.entry, saved.known);
    },
    onError: onRefused,
  });
  const isOutdated = entry !== undefined && entry.version !== version && !saving.isPending;
  const maySave = isFit && !isOutdated && !saving.isPending;
  function change(parts: Partial<Draft>): void {
    const changed = { ...draft, ...parts };
    setDraft(changed);
    if (changed.text === "") unsaved.delete(key);
    else unsaved.set(key, { draft: changed, version });
  }
  function cancel(): void {
    unsaved.delete(key);
    onCancel();
  }
  function goOn(): void {
    setVersion(entry?.version);
    saving.reset();
  }
  return (
    <form onSubmit={submitted(() => maySave && input && saving.mutate(input))}>
      <Stack gap="sm">
        <Fields {...{ person, draft }} isNew={!entry} change={change} />
        <Trouble error={preview.error} retry={preview.refetch} />
        {shown?.fault && <Trouble error={new Error(shown.fault)} />}
        {shown?.fault === null && (
          <>
            <div className="reply prose">
              <p className="quiet">{knowledge.form[isPlaced(draft) ? "placed" : "retold"]}</p>
              {shown.shown_text}
            </div>
            <Notes notes={shown.notes} />
          </>
        )}
        {isOutdated ? (
          <Stack className="caution prose" gap={6} align="start" role="alert">
            <p>{words.form.changed}</p>
            <p>{`${entry.about}: «${entry.shown_text}»`}</p>
            <Button variant="default" size="compact-sm" onClick={goOn}>
              {words.form.goOn}
            </Button>
          </Stack>
        ) : (
          <Trouble error={saving.error} />
        )}
        <Group justify="end" gap="xs">
          <Button variant="default" onClick={cancel}>
            {t.frame.cancel}
          </Button>
          <Button type="submit" loading={saving.isPending} disabled={!maySave}>
            {knowledge.form.save}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
