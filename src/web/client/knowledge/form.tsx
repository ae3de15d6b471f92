import { Button, Group, NativeSelect, Stack, Textarea, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { type EntryKind, isPlaced } from "../../../domain/knowledge/entry.ts";
import type { Added, EntryInput, Preview } from "../../api/knowledge/changes.ts";
import type { EntryDetails } from "../../api/knowledge/entry.ts";
import { Notes, optionsOf, ShopSelect } from "../files/parts.tsx";
import { words as fileWords } from "../files/texts.ts";
import { api } from "../requests.ts";
import type { PageProps } from "../sections.ts";
import { submitted, Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { useAddress } from "./address.ts";
import { type Draft, draftOf, inputOf, kindsFor, newDraft } from "./draft.ts";
import { ScopePicker, TopicPicker, TYPING_MS } from "./pickers.tsx";
import { knowledge, words } from "./texts.ts";

interface FieldsProps extends PageProps {
  draft: Draft;
  isNew: boolean;
  change(parts: Partial<Draft>): void;
}

function Fields({ person, draft, isNew, change }: FieldsProps) {
  const { shop, kind, scope } = draft;
  return (
    <>
      {isNew && person.shops.length > 1 && (
        <ShopSelect
          {...{ shops: person.shops, value: shop, none: fileWords.file.chooseShop }}
          onChange={(chosen) => change({ shop: chosen, about: "", article: "" })}
        />
      )}
      <Group gap="xs" grow>
        <NativeSelect
          label={words.form.kind}
          data={kindsFor(person).map((value) => ({ value, label: t.kinds[value] }))}
          value={kind}
          onChange={(event) => change({ kind: event.target.value as EntryKind })}
        />
        <NativeSelect
          label={words.columns.about}
          data={optionsOf(words.form.scopes)}
          value={scope}
          onChange={(event) => change({ scope: event.target.value as Draft["scope"], about: "" })}
        />
      </Group>
      {shop !== null && (
        <>
          {scope !== "shop" && (
            <ScopePicker
              key={scope}
              label={words.form.picked[scope]}
              {...{ shop, by: scope, value: draft.about }}
              onChange={(about) => change({ about })}
            />
          )}
          {kind === "recommendation" && (
            <ScopePicker
              label={words.form.article}
              {...{ shop, by: "sku", value: draft.article }}
              onChange={(article) => change({ article })}
            />
          )}
          {(kind === "advice" || kind === "action" || draft.topic !== "") && (
            <TopicPicker shop={shop} value={draft.topic} onChange={(topic) => change({ topic })} />
          )}
        </>
      )}
      <Textarea
        {...{ label: words.columns.text, description: knowledge.form.texts[kind], rows: 4, resize: "vertical" }}
        {...{ maxLength: 10_000, value: draft.text, autoFocus: shop !== null }}
        data-autofocus={shop !== null || undefined}
        onChange={(event) => change({ text: event.target.value })}
      />
      {(!isPlaced(draft) || draft.question !== "") && (
        <TextInput
          {...{
            label: words.form.question,
            placeholder: words.form.optional,
            maxLength: 10_000,
            value: draft.question,
          }}
          onChange={(event) => change({ question: event.target.value })}
        />
      )}
    </>
  );
}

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
  const [draft, setDraft] = useState(() => (entry ? draftOf(entry) : newDraft(person, get)));
  const [version, setVersion] = useState(entry?.version);
  const input = inputOf(draft);
  const { preview, shown, isFit } = usePreview(input);
  const saving = useMutation({
    async mutationFn({ shop, ...parts }: EntryInput): Promise<Added> {
      if (!entry) return api.post("/knowledge", { shop, ...parts });
      return { known: false, entry: await api.post(`/knowledge/${entry.id}/correct`, { version, ...parts }) };
    },
    onSuccess: (saved) => onSaved(saved.entry, saved.known),
    onError: onRefused,
  });
  const isOutdated = entry !== undefined && entry.version !== version && !saving.isPending;
  const maySave = isFit && !isOutdated && !saving.isPending;
  function goOn(): void {
    setVersion(entry?.version);
    saving.reset();
  }
  return (
    <form onSubmit={submitted(() => maySave && input && saving.mutate(input))}>
      <Stack gap="sm">
        <Fields {...{ person, draft }} isNew={!entry} change={(parts) => setDraft({ ...draft, ...parts })} />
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
          <Button variant="default" onClick={onCancel}>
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
