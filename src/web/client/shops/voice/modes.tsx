import { Button, Group, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import { isLooser, MODES, type Mode } from "../../../../domain/shops.ts";
import { TRUST_DAYS } from "../../../../domain/voice/trust.ts";
import type { ShopModes, ShopTrust } from "../../../api/shops/modes.ts";
import type { Shop } from "../../../api/shops/status.ts";
import { Choices } from "../../choices.tsx";
import { Dialog, Panel } from "../../layout.tsx";
import { Loaded, Trouble } from "../../states.tsx";
import { t } from "../../texts.ts";
import { AutomaticChats } from "../cases.tsx";
import { aboutMode, Note } from "../parts.tsx";
import { setupWords, voiceTexts, voiceWords } from "../words.ts";
import { useSave, useShopPart } from "./outcomes.tsx";
import { ProductRuleList, RatingRules } from "./rules.tsx";

const { mode: shared, trust } = voiceWords;
const { mode: texts } = voiceTexts;

function ShopMode({ shop, modes }: { shop: Shop; modes: ShopModes }) {
  const [chosen, setChosen] = useState<Mode>();
  const [isAsking, { open, close }] = useDisclosure();
  const save = useSave(shop, "mode");
  const mode = chosen ?? modes.mode;
  const hasRules = modes.product_rules > 0 || modes.ratings.some((rating) => rating.mode);
  const change = () =>
    save.mutate({ mode, seen: modes.seen }, { onSuccess: () => setChosen(undefined), onSettled: close });
  const options = MODES.map((value) => ({
    ...{ value, title: shared.names[value], about: aboutMode(value) },
    mark: value === modes.mode ? texts.current : "",
  }));
  return (
    <Panel title={setupWords.mode.title} hint={shared.clean}>
      <Choices label={setupWords.mode.title} options={options} value={mode} onChange={setChosen} />
      {!shop.can_publish && <Note>{texts.notPublishing}</Note>}
      {hasRules && <Note>{shared.rulesFirst}</Note>}
      {modes.approved_templates > 0 && <Note>{shared.templatesFirst}</Note>}
      <Trouble error={save.error} />
      <Group>
        <Button
          disabled={mode === modes.mode}
          loading={save.isPending}
          onClick={isLooser(mode, modes.mode) ? open : change}
        >
          {texts.change}
        </Button>
      </Group>
      {isAsking && (
        <Dialog title={shared.confirm(shared.names[mode])} onClose={close}>
          <Text>{`${aboutMode(mode)} ${shared.clean}`}</Text>
          <Text>{texts.onlyNew}</Text>
          {hasRules && <Note>{shared.rulesFirst}</Note>}
          <Group justify="end" gap="xs">
            <Button variant="default" onClick={close} data-autofocus>
              {t.frame.cancel}
            </Button>
            <Button loading={save.isPending} onClick={change}>
              {shared.yes}
            </Button>
          </Group>
        </Dialog>
      )}
    </Panel>
  );
}

function TrustRecord({ shop }: { shop: Shop }) {
  return (
    <Panel title={trust.title(TRUST_DAYS)}>
      <Loaded query={useShopPart<ShopTrust>(shop, "trust")}>
        {({ record, earned }) => (
          <>
            <Text size="sm" className="prose">
              {record.join("\n")}
            </Text>
            {earned && <Note>{trust.earned(shared.names[earned])}</Note>}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

export function Modes({ shop }: { shop: Shop }) {
  return (
    <Loaded query={useShopPart<ShopModes>(shop, "mode")}>
      {(modes) => (
        <>
          <ShopMode shop={shop} modes={modes} />
          {modes.mode !== "auto" && <TrustRecord shop={shop} />}
          <RatingRules shop={shop} modes={modes} />
          <ProductRuleList shop={shop} modes={modes} />
          {shop.connected && <AutomaticChats shop={shop} />}
        </>
      )}
    </Loaded>
  );
}
