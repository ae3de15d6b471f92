import { Group, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { type EntryKind, isPlaced } from "../../../domain/knowledge/entry.ts";
import { optionsOf, ShopSelect } from "../files/parts.tsx";
import { words as fileWords } from "../files/texts.ts";
import type { PageProps } from "../layout.tsx";
import { t } from "../texts.ts";
import { type Draft, kindsFor } from "./draft.ts";
import { ScopePicker, TopicPicker } from "./pickers.tsx";
import { knowledge, words } from "./texts.ts";

interface FieldsProps extends PageProps {
  draft: Draft;
  isNew: boolean;
  change(parts: Partial<Draft>): void;
}

export function Fields({ person, draft, isNew, change }: FieldsProps) {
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
