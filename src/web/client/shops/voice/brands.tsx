import { Group, NativeSelect } from "@mantine/core";
import { useState } from "react";
import { TONES } from "../../../../domain/voice/voice.ts";
import type { Shop } from "../../../api/shops/status.ts";
import type { ShopVoice } from "../../../api/shops/voice.ts";
import { Panel } from "../../layout.tsx";
import { Trouble } from "../../states.tsx";
import { voiceTexts, voiceWords } from "../words.ts";
import { useSave } from "./outcomes.tsx";
import { Reset, Write } from "./wording.tsx";

const { brand: shared, pages, tones } = voiceWords;
const { brand: texts } = voiceTexts;

function Brand({ shop, brand }: { shop: Shop; brand: ShopVoice["brands"][number] }) {
  const { name, signature, tone, sample, seen } = brand;
  const save = useSave(shop, "voice/tone");
  const title = `${pages.signature} · ${name}`;
  const common = { shop, title, target: { setting: "brand_signature", brand: name } } as const;
  return (
    <>
      <NativeSelect
        label={texts.tone}
        data={[{ value: "", label: shared.shopTone }, ...TONES.map((value) => ({ value, label: tones[value] }))]}
        value={tone ?? ""}
        onChange={(event) => save.mutate({ brand: name, tone: event.target.value || undefined })}
      />
      <Trouble error={save.error} />
      <p className="shop-about">
        {signature === undefined ? shared.inherited(pages.signature) : signature ? texts.write : shared.unsign}
      </p>
      <p className="reply prose">{sample}</p>
      <Group gap="xs">
        <Write
          {...{ ...common, label: texts.write, hint: voiceWords.texts.signature.hint, current: signature ?? "" }}
          ask={`${voiceWords.texts.signature.ask} ${texts.empty}`}
          effect={(text) => (text ? shared.aboutSignature : shared.aboutUnsigned)}
        />
        {signature !== undefined && <Reset {...common} seen={seen} label={shared.shopSignature} />}
      </Group>
    </>
  );
}

export function Brands({ shop, brands }: { shop: Shop; brands: ShopVoice["brands"] }) {
  // Fixed at first, since the list's order changes as brands gain and lose their own settings.
  const [chosen, setChosen] = useState(brands[0]?.name);
  const brand = brands.find(({ name }) => name === chosen) ?? brands[0];
  const data = brands.map(({ name, signature, tone }) => ({
    value: name,
    label: signature === undefined && !tone ? name : `${name} · ${texts.own}`,
  }));
  return (
    <Panel title={pages.brands} hint={brand ? shared.about : `${shared.about} ${shared.empty}`}>
      {brand && (
        <>
          <NativeSelect
            label={texts.choose}
            data={data}
            value={brand.name}
            onChange={(event) => setChosen(event.target.value)}
          />
          <Brand key={brand.name} shop={shop} brand={brand} />
        </>
      )}
    </Panel>
  );
}
