import { FormattedString } from "@grammyjs/parse-mode";
import type { Backend } from "../../../app/app.ts";
import { requestSamples, VOICE_SAMPLED } from "../../../app/replies/drafting/voice-samples.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { shorten } from "../../../domain/text/shorten.ts";
import { reasonLine } from "../../../wording/reasons.ts";
import { whyNoSamples } from "../../../wording/voice.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines } from "../../screen.ts";
import { answerTap, refuse } from "../../taps.ts";
import { inShop, page, SAMPLE, VOICE } from "./frame.ts";

const SHOWN_IN_ALL = 2000;
const MOST_REASONS = 4;

/** The voice preview that needs a model call. */
export function samplesFeature(app: Backend, features: Features): void {
  features.button(
    SAMPLE,
    inShop(app, async (ctx, shop) => {
      const refusal = await requestSamples(app, ctx.actor, shop.id);
      if (!refusal) return answerTap(ctx, undefined, ctx.t.voice.sample.started);
      return refuse(ctx, whyNoSamples(ctx.t, refusal));
    }),
  );

  features.notice(VOICE_SAMPLED, async ({ t, actor }, { shopId, samples }) => {
    const shop = await ownShop(app, actor, shopId, "manage");
    const { title, about, held, settings } = t.voice.sample;
    const entries = samples.map(({ brand, rating, review, reply, flags }) =>
      lines([
        brand !== undefined && FormattedString.b(t.voice.brand.title(shorten(brand, 40))),
        FormattedString.i(`${rating}★ ${review}`),
        reply !== null && FormattedString.blockquote(shorten(reply, SHOWN_IN_ALL / samples.length)),
        reply !== null && flags.length > 0 && held,
        ...flags.slice(0, MOST_REASONS).map((flag) => reasonLine(t, flag)),
      ]),
    );
    return { body: page(title, shop, about, ...entries), buttons: keyboard([VOICE.labelled(settings, shopId)]) };
  });
}
