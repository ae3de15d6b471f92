import { Button, Group, Input, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Scopes } from "../../api/knowledge/reading.ts";
import { api } from "../requests.ts";
import { Trouble } from "../states.tsx";
import { knowledge, words } from "./texts.ts";

export const TYPING_MS = 250;
/** No topic is stored with a space at its start. */
const OWN_TOPIC = " own";

function useScopes(shop: number, by: string, q = "") {
  return useQuery({
    queryKey: ["scopes", shop, by, q],
    queryFn: () => api.get<Scopes>("/knowledge-scopes", { shop, by, q }),
    placeholderData: keepPreviousData,
  });
}

interface PickerProps {
  label: string;
  shop: number;
  by: "sku" | "brand" | "category";
  value: string;
  onChange(value: string): void;
}

/** The value is always picked and never typed, so that words of a name can't be saved as an article. */
export function ScopePicker({ label, shop, by, value, onChange }: PickerProps) {
  const [typed, setTyped] = useState("");
  const [isTouched, setIsTouched] = useState(false);
  const [sought] = useDebouncedValue(typed, TYPING_MS);
  const found = useScopes(shop, by, value || sought);
  const items = found.data?.items ?? [];
  function nameOf(own: string): string {
    const title = items.find((item) => item.value === own)?.title;
    return by !== "sku" ? own : title ? `${title} · ${own}` : knowledge.form.newArticle(own);
  }
  function pick(picked: string): void {
    setIsTouched(true);
    onChange(picked);
  }

  if (value !== "") {
    return (
      <Input.Wrapper label={label} labelElement="div">
        <Group gap="2px 8px">
          <Text className="prose">{nameOf(value)}</Text>
          <Button variant="subtle" size="compact-sm" autoFocus={isTouched} onClick={() => pick("")}>
            {words.form.other}
          </Button>
        </Group>
      </Input.Wrapper>
    );
  }
  return (
    <Stack gap={6}>
      <TextInput
        {...{ label, value: typed, maxLength: 200, autoFocus: isTouched, autoComplete: "off" }}
        placeholder={by === "sku" ? words.form.findProduct : words.form.findGroup}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Trouble error={found.error} />
      {found.isSuccess && items.length === 0 && (
        <p className="quiet">{knowledge.form[by === "sku" ? "noMatch" : "noGroup"]}</p>
      )}
      <Group gap={6}>
        {items.map((item) => (
          <button key={item.value} type="button" className="scope-choice" onClick={() => pick(item.value)}>
            {nameOf(item.value)}
          </button>
        ))}
      </Group>
    </Stack>
  );
}

export function TopicPicker({ shop, value, onChange }: Pick<PickerProps, "shop" | "value" | "onChange">) {
  const usual = useScopes(shop, "topic").data?.items;
  const [wantsOwn, setWantsOwn] = useState(false);
  const isOwn = wantsOwn || (value !== "" && usual?.every((topic) => topic.value !== value));
  const data = [
    { value: "", label: knowledge.form.anyTopic },
    ...(usual ?? []).map(({ value, title }) => ({ value, label: title })),
    { value: OWN_TOPIC, label: words.form.ownTopic },
  ];
  function choose(chosen: string): void {
    setWantsOwn(chosen === OWN_TOPIC);
    onChange(chosen === OWN_TOPIC ? "" : chosen);
  }
  function type(typed: string): void {
    setWantsOwn(true);
    onChange(typed);
  }
  return (
    <Group gap="xs" grow>
      <NativeSelect
        label={words.form.topic}
        data={data}
        value={isOwn ? OWN_TOPIC : value}
        onChange={(event) => choose(event.target.value)}
      />
      {isOwn && (
        <TextInput label={words.form.ownTopicName} value={value} onChange={(event) => type(event.target.value)} />
      )}
    </Group>
  );
}
