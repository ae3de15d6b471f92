import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { countRules } from "../../../app/knowledge/voice/rules.ts";
import { seenMode } from "../../../app/knowledge/voice/seen.ts";
import { changeMode } from "../../../app/knowledge/voice/settings.ts";
import { MODE_EARNED, shopTrust, type Trust } from "../../../app/knowledge/voice/trust.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { isLooser, MODES } from "../../../domain/shops.ts";
import { TRUST_DAYS } from "../../../domain/voice/trust.ts";
import type { Messages } from "../../../wording/messages.ts";
import { trustLines } from "../../../wording/voice.ts";
import { defineButton, seenPart, wholeNumber } from "../../actions.ts";
import type { Features, Reader } from "../../features.ts";
import { keyboard, lines, type Screen, ticked } from "../../screen.ts";
import { show } from "../../taps.ts";
import { CHAT_LIMIT, chatLimitFeature } from "./chat-limit.ts";
import { backToVoice, inShop, MODE, owners, page, showChanged, stepPart } from "./frame.ts";
import { PRODUCT_RULES, RATING_RULES } from "./rules.ts";

const SET_MODE = defineButton(owners("voiceModeSet"), wholeNumber, z.enum(MODES), stepPart, seenPart);

function trustText(t: Messages, trust: Trust): FormattedString {
  const { trust: words, mode } = t.voice;
  return lines([
    FormattedString.b(words.title(TRUST_DAYS)),
    ...trustLines(t, trust),
    trust.earned !== null && `\n${words.earned(mode.names[trust.earned])}`,
  ]);
}

async function modeScreen(app: Backend, { t, actor }: Reader, shop: Shop): Promise<Screen> {
  const { mode, pages } = t.voice;
  const rules = await countRules(app, actor, shop.id);
  return {
    body: page(
      pages.mode,
      shop,
      lines(MODES.map((one) => `• ${mode.names[one]}: ${mode.about[one]}.`)),
      mode.clean,
      rules.ratings + rules.products > 0 && mode.rulesFirst,
      rules.templates > 0 && mode.templatesFirst,
      shop.mode !== "auto" && trustText(t, await shopTrust(app, actor, shop.id)),
    ),
    buttons: keyboard(
      ...MODES.map((one) => [
        SET_MODE.labelled(ticked(one === shop.mode, mode.names[one]), shop.id, one, "ask", seenMode(shop)),
      ]),
      [
        RATING_RULES.labelled(mode.byRating(rules.ratings), shop.id),
        PRODUCT_RULES.labelled(mode.byProduct(rules.products), shop.id, 0),
      ],
      [CHAT_LIMIT.labelled(t.caseCard.auto.button(shop.chatAutoLimit), shop.id)],
      backToVoice(t, shop),
    ),
  };
}

/** The shop's mode, and the record that may earn it the next. */
export function modeFeature(app: Backend, features: Features): void {
  chatLimitFeature(app, features);
  features.button(
    MODE,
    inShop(app, async (ctx, shop) => show(ctx, await modeScreen(app, ctx, shop))),
  );
  features.button(
    SET_MODE,
    inShop(app, async (ctx, shop, mode, step, seen) => {
      if (step === "yes" || !isLooser(mode, shop.mode)) {
        return showChanged(ctx, await changeMode(app, ctx.actor, shop.id, mode, seen), (now) =>
          modeScreen(app, ctx, now),
        );
      }
      const t = ctx.t.voice.mode;
      const { ratings, products } = await countRules(app, ctx.actor, shop.id);
      const effect = `${t.names[mode]}: ${t.about[mode]}. ${t.clean}`;
      return show(ctx, {
        body: page(t.confirm(t.names[mode]), shop, effect, ratings + products > 0 && t.rulesFirst, t.onlyNew),
        buttons: keyboard([
          { ...SET_MODE.labelled(t.yes, shop.id, mode, "yes", seenMode(shop)), style: "primary" },
          MODE.labelled(ctx.t.buttons.back, shop.id),
        ]),
      });
    }),
  );

  features.notice(MODE_EARNED, async ({ t, actor }, { shopId, mode }) => {
    const [shop, trust] = await Promise.all([ownShop(app, actor, shopId, "manage"), shopTrust(app, actor, shopId)]);
    // Quiet hours may have kept it until the mode or the record changed.
    if (trust.earned !== mode) return undefined;
    return {
      body: lines([shop.name, trustText(t, trust)]),
      buttons: keyboard([
        SET_MODE.labelled(t.voice.trust.open(t.voice.mode.names[mode]), shop.id, mode, "ask", seenMode(shop)),
      ]),
    };
  });
}
