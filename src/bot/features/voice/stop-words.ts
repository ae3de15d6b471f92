import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { seenText } from "../../../app/knowledge/voice/seen.ts";
import { addStopWords, removeStopWords, resetText } from "../../../app/knowledge/voice/shop-texts.ts";
import { stopWordsIn } from "../../../domain/voice/stop-words.ts";
import { voiceIn } from "../../../domain/voice/voice.ts";
import type { Messages } from "../../../wording/messages.ts";
import { reasonLine } from "../../../wording/reasons.ts";
import { defineButton, defineInput, seenPart, wholeNumber } from "../../actions.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, type Screen } from "../../screen.ts";
import { ask, say, show } from "../../taps.ts";
import { backToVoice, confirmReset, inShop, owners, page, showChanged, showSaved, stepPart } from "./frame.ts";

const purposePart = z.enum(["add", "remove", "test"]);
export const STOP_WORDS = defineButton(owners("stopWords"), wholeNumber);
const WRITE = defineButton(owners("stopWordsWrite"), wholeNumber, purposePart);
const RESET = defineButton(owners("stopWordsReset"), wholeNumber, stepPart, seenPart);
const TYPED = defineInput(owners("stopWords"), z.object({ shopId: z.int(), purpose: purposePart }));

const listScreen = (t: Messages) => (shop: Shop) => {
  const { stopWords: words, pages, reset } = t.voice;
  const list = voiceIn(shop).stopWords.join(", ");
  const any = list !== "";
  return {
    body: page(pages.stopWords, shop, words.about, any ? FormattedString.blockquote(list) : words.empty),
    buttons: keyboard(
      [WRITE.labelled(words.add, shop.id, "add"), any && WRITE.labelled(words.remove, shop.id, "remove")],
      any && [WRITE.labelled(words.test, shop.id, "test")],
      any && [RESET.labelled(reset, shop.id, "ask", seenText(shop, "stopWords"))],
      backToVoice(t, shop),
    ),
  } satisfies Screen;
};

function testScreen(t: Messages, shop: Shop, text: string): Screen {
  const { caught, passed } = t.voice.stopWords;
  const found = stopWordsIn([text], voiceIn(shop).stopWords).map((flag) => reasonLine(t, flag));
  return {
    body: found.length > 0 ? lines([caught, ...found]) : passed,
    buttons: keyboard([STOP_WORDS.labelled(t.buttons.back, shop.id)]),
  };
}

export function stopWordsFeature(app: Backend, features: Features): void {
  features.button(
    STOP_WORDS,
    inShop(app, (ctx, shop) => show(ctx, listScreen(ctx.t)(shop))),
  );
  features.button(
    WRITE,
    inShop(app, (ctx, shop, purpose) => {
      const { stopWords: t, cancelHint } = ctx.t.voice;
      const wording = { text: `${t.ask[purpose]} ${cancelHint}`, hint: t.hints[purpose] };
      return ask(app, ctx, TYPED, { shopId: shop.id, purpose }, wording);
    }),
  );
  features.input(TYPED, (ctx, text, { shopId, purpose }) =>
    inShop(app, async (_, shop) => {
      if (purpose === "test") return say(ctx, testScreen(ctx.t, shop, text));
      const change = purpose === "add" ? addStopWords : removeStopWords;
      return showSaved(ctx, await change(app, ctx.actor, shop.id, text), listScreen(ctx.t));
    })(ctx, shopId),
  );
  features.button(
    RESET,
    inShop(app, async (ctx, shop, step, seen) =>
      step === "yes"
        ? showChanged(ctx, await resetText(app, ctx.actor, shop.id, "stopWords", seen), listScreen(ctx.t))
        : confirmReset(ctx, ctx.t.voice.pages.stopWords, RESET.data(shop.id, "yes", seen), STOP_WORDS.data(shop.id)),
    ),
  );
}
