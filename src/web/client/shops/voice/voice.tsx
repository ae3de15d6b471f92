import { Button, Group, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type TextSetting, TONES } from "../../../../domain/voice/voice.ts";
import type { Shop } from "../../../api/shops/status.ts";
import type { ShopVoice, VoiceSamples } from "../../../api/shops/voice.ts";
import { Choices } from "../../choices.tsx";
import { Panel } from "../../layout.tsx";
import { api } from "../../requests.ts";
import { Loaded, Trouble } from "../../states.tsx";
import { t } from "../../texts.ts";
import { SampleReply } from "../sample-reply.tsx";
import { voiceTexts, voiceWords } from "../words.ts";
import { Brands } from "./brands.tsx";
import { useSave, useShopPart } from "./outcomes.tsx";
import { StopWords } from "./stop-words.tsx";
import { Reset, Write } from "./wording.tsx";

const { pages } = voiceWords;
const FIELDS = { signature: "signature", instructions: "instructions", returnWording: "return_wording" } as const;

interface Props {
  shop: Shop;
  voice: ShopVoice;
}

function Setting({ shop, voice, name }: Props & { name: TextSetting }) {
  const { text, sample, seen } = voice[FIELDS[name]];
  const { about, ask, hint } = voiceWords.texts[name];
  const common = { shop, target: { setting: FIELDS[name] }, title: pages[name] };
  return (
    <Panel title={pages[name]} hint={about} tools={!text && <span className="quiet">{voiceTexts.unset}</span>}>
      {(text || name === "returnWording") && <p className="reply prose">{sample}</p>}
      <Group gap="xs">
        <Write {...common} label={text ? t.item.edit : voiceTexts.write} ask={ask} hint={hint} current={text} />
        {text && <Reset {...common} seen={seen} />}
      </Group>
    </Panel>
  );
}

function Tone({ shop, voice }: Props) {
  const save = useSave<Pick<ShopVoice, "tone">>(shop, "voice/tone");
  const { tones, aboutTones, examples, noExamples } = voiceWords;
  return (
    <Panel title={pages.tone}>
      <Choices
        across
        label={pages.tone}
        options={TONES.map((value) => ({ value, title: tones[value], about: aboutTones[value] }))}
        value={save.isPending ? save.variables.tone : voice.tone}
        onChange={(tone) => save.mutate({ tone })}
      />
      <Trouble error={save.error} />
      <p className="shop-about">{voice.examples.length > 0 ? examples : noExamples}</p>
      {[...new Set(voice.examples)].map((example) => (
        <p key={example} className="reply prose">
          {example}
        </p>
      ))}
    </Panel>
  );
}

function Samples({ shop }: { shop: Shop }) {
  const tried = useMutation({ mutationFn: () => api.post<VoiceSamples>(`/shops/${shop.id}/voice/samples`) });
  const { title, about, button } = voiceTexts.sample;
  return (
    <Panel title={title} hint={about}>
      <Group>
        <Button loading={tried.isPending} onClick={() => tried.mutate()}>
          {button}
        </Button>
      </Group>
      <Trouble error={tried.error} />
      {tried.data?.samples.map(({ brand, ...sample }) => (
        <SampleReply key={`${brand} ${sample.rating}`} title={brand ? voiceWords.brand.title(brand) : ""} {...sample} />
      ))}
    </Panel>
  );
}

export function Voice({ shop }: { shop: Shop }) {
  return (
    <Loaded query={useShopPart<ShopVoice>(shop, "voice")}>
      {(voice) => (
        <>
          <Text size="sm" c="dimmed">
            {voiceWords.about}
          </Text>
          <Setting shop={shop} voice={voice} name="signature" />
          <Tone shop={shop} voice={voice} />
          <Setting shop={shop} voice={voice} name="instructions" />
          <Setting shop={shop} voice={voice} name="returnWording" />
          {/* Replies in an earlier voice must not stand beside the new settings. */}
          <Samples key={JSON.stringify(voice)} shop={shop} />
          <StopWords shop={shop} {...voice.stop_words} />
          <Brands shop={shop} brands={voice.brands} />
        </>
      )}
    </Loaded>
  );
}
