// Modes for one rating or one product.

import { Button, Group, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { MODES, type Mode } from "../../../../domain/shops.ts";
import type { ProductRules, ShopModes } from "../../../api/shops/modes.ts";
import type { Shop } from "../../../api/shops/status.ts";
import { Choices } from "../../choices.tsx";
import { Rating } from "../../item/list.tsx";
import { Confirmed, Dialog, Panel } from "../../layout.tsx";
import { Loaded, submitted, Trouble } from "../../states.tsx";
import { t } from "../../texts.ts";
import { aboutMode } from "../parts.tsx";
import { voiceTexts, voiceWords } from "../words.ts";
import { useSave, useShopPart } from "./outcomes.tsx";

const { mode: shared } = voiceWords;
const { mode: texts } = voiceTexts;

interface Props {
  shop: Shop;
  modes: ShopModes;
}

interface RuleProps extends Props {
  subject: string;
  path: string;
  rule: { mode?: Mode; seen: string; sku?: string };
}

function RuleChoice({ shop, modes, subject, path, rule, onClose }: RuleProps & { onClose(): void }) {
  const current = rule.mode ?? "shop";
  const [chosen, setChosen] = useState<Mode | "shop">(current);
  const save = useSave(shop, path);
  const options = (["shop", ...MODES] as const).map((value) => ({
    value,
    title: value === "shop" ? shared.asShop : shared.names[value],
    about: value === "shop" ? `${shared.names[modes.mode]}.` : aboutMode(value),
    mark: value === current ? texts.current : "",
  }));
  const body = { sku: rule.sku, seen: rule.seen, mode: chosen === "shop" ? undefined : chosen };
  return (
    <Dialog title={subject} onClose={onClose}>
      <Choices label={subject} options={options} value={chosen} onChange={setChosen} />
      <p className="quiet">{shared.clean}</p>
      <Trouble error={save.error} />
      <Group justify="end" gap="xs">
        <Button variant="default" onClick={onClose}>
          {t.frame.cancel}
        </Button>
        <Button
          disabled={chosen === current}
          loading={save.isPending}
          onClick={() => save.mutate(body, { onSuccess: onClose })}
        >
          {t.item.save}
        </Button>
      </Group>
    </Dialog>
  );
}

function Rule({ children, ...props }: RuleProps & { children: ReactNode }) {
  const [isChoosing, { open, close }] = useDisclosure();
  const { subject, rule } = props;
  return (
    <li>
      <div className="prose">
        {children}
        {rule.mode ? <b>{shared.names[rule.mode]}</b> : <span className="shop-about">{shared.asShop}</span>}
      </div>
      <Button variant="default" size="xs" aria-label={texts.changeRule(subject)} onClick={open}>
        {t.item.edit}
      </Button>
      {isChoosing && <RuleChoice {...props} onClose={close} />}
    </li>
  );
}

export function RatingRules(props: Props) {
  return (
    <Panel title={shared.ratings} hint={shared.aboutRules}>
      <ul className="rows shop-rules">
        {props.modes.ratings.map(({ stars, ...rule }) => (
          <Rule key={stars} {...props} subject={t.item.stars(stars)} path={`rating-rules/${stars}`} rule={rule}>
            <Rating kind="review" rating={stars} />
          </Rule>
        ))}
      </ul>
    </Panel>
  );
}

export function ProductRuleList(props: Props) {
  const [q, setQuery] = useState("");
  const products = useShopPart<ProductRules>(props.shop, "product-rules", { q });
  const clear = useSave(props.shop, "product-rules/reset");
  const tools = !q && products.data?.items[0] && (
    <Confirmed
      label={texts.clear}
      question={voiceWords.confirmReset(shared.products)}
      act={() => clear.mutateAsync({ seen: products.data?.seen })}
    />
  );
  return (
    <Panel title={shared.products} tools={tools}>
      <form
        className="shop-form"
        onSubmit={submitted((fields) => setQuery(`${fields.q}`.trim()))}
        onReset={() => setQuery("")}
      >
        <TextInput name="q" aria-label={shared.productHint} placeholder={shared.productHint} maxLength={300} />
        <Button type="submit" variant="default">
          {texts.find}
        </Button>
        {q && (
          <Button type="reset" variant="default">
            {texts.allRules}
          </Button>
        )}
      </form>
      <Loaded query={products}>
        {({ items, more }) => (
          <>
            {items.length === 0 && <p className="shop-about">{q ? shared.notFound : shared.noRules}</p>}
            {items.length > 0 && (
              <ul className="rows shop-rules">
                {items.map(({ title, ...rule }) => {
                  const subject = `${title || shared.unknownProduct} · ${rule.sku}`;
                  return (
                    <Rule key={rule.sku} {...props} subject={subject} path="product-rules" rule={rule}>
                      <span>{subject}</span>
                    </Rule>
                  );
                })}
              </ul>
            )}
            {more && <p className="quiet">{shared.moreFound}</p>}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
