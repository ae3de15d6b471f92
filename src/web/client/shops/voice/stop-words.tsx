import { Button, CloseButton, Group, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import type { Shop } from "../../../api/shops/status.ts";
import { Panel } from "../../layout.tsx";
import { api } from "../../requests.ts";
import { submitted, Trouble } from "../../states.tsx";
import { voiceTexts, voiceWords } from "../words.ts";
import { useSave } from "./outcomes.tsx";
import { Reset } from "./wording.tsx";

const { stopWords: shared, pages } = voiceWords;
const { stopWords: texts } = voiceTexts;

function Test({ shop }: { shop: Shop }) {
  const test = useMutation({
    mutationFn: (fields: object) => api.post<{ found: string[] }>(`/shops/${shop.id}/voice/stop-words/test`, fields),
  });
  const found = test.data?.found.map((quote) => `«${quote}»`).join(", ");
  return (
    <>
      <form className="shop-form" onSubmit={submitted(test.mutate)}>
        <TextInput name="text" label={shared.test} placeholder={shared.hints.test} onChange={test.reset} />
        <Button type="submit" variant="default" loading={test.isPending}>
          {texts.check}
        </Button>
      </form>
      <Trouble error={test.error} />
      <p role="status" className="prose">
        {test.data && (found ? `${shared.caught} ${found}` : shared.passed)}
      </p>
    </>
  );
}

export function StopWords({ shop, words, seen }: { shop: Shop; words: string[]; seen: string }) {
  const [typed, setTyped] = useInputState("");
  const save = useSave(shop, "voice/stop-words");
  const add = () => save.mutate({ change: "add", words: typed }, { onSuccess: () => setTyped("") });
  const reset = words.length > 0 && (
    <Reset shop={shop} target={{ setting: "stop_words" }} seen={seen} title={pages.stopWords} />
  );
  return (
    <Panel title={pages.stopWords} hint={shared.about} tools={reset}>
      {words.length > 0 && (
        <Group component="ul" className="rows" gap={6}>
          {words.map((word) => (
            <li key={word} className="shop-word">
              {word}
              <CloseButton
                {...{ radius: "xl", "aria-label": texts.remove(word), disabled: save.isPending }}
                onClick={() => save.mutate({ change: "remove", words: word })}
              />
            </li>
          ))}
        </Group>
      )}
      <form className="shop-form" onSubmit={submitted(add)}>
        <TextInput label={texts.field} placeholder={shared.hints.add} value={typed} onChange={setTyped} />
        <Button type="submit" variant="default" loading={save.isPending}>
          {texts.add}
        </Button>
      </form>
      <Trouble error={save.error} />
      {words.length > 0 && <Test key={seen} shop={shop} />}
    </Panel>
  );
}
