import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { seenTemplates } from "../../../app/knowledge/voice/seen.ts";
import { previewTemplates, resetTemplates } from "../../../app/knowledge/voice/shop-texts.ts";
import {
  approveTemplate,
  templateState,
  templateView,
  withdrawTemplate,
} from "../../../app/knowledge/voice/templates.ts";
import { may } from "../../../domain/people.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { SAMPLE_BUYER } from "../../../domain/voice/samples.ts";
import { signedTemplate, wordingsOf } from "../../../domain/voice/templates.ts";
import { STARS, type VoiceSettings, voiceIn, withWording } from "../../../domain/voice/voice.ts";
import { day } from "../../../wording/dates.ts";
import type { Messages } from "../../../wording/messages.ts";
import { hasPlaceholder } from "../../../wording/voice.ts";
import { defineButton, defineInput, seenPart, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, type Screen } from "../../screen.ts";
import { answerTap, ask, refuse, say, show } from "../../taps.ts";
import { TEMPLATE } from "../../views/draft-card-buttons.ts";
import {
  backToVoice,
  confirmReset,
  inShop,
  owners,
  page,
  previewOf,
  showChanged,
  showPreview,
  showRefusal,
  starsPart,
  stepPart,
} from "./frame.ts";

export const TEMPLATES = defineButton(owners("templates"), wholeNumber);
const OPEN = defineButton(owners("templateOpen"), wholeNumber, starsPart);
const WRITE = defineButton(owners("templateWrite"), wholeNumber, starsPart);
const RESET = defineButton(owners("templateReset"), wholeNumber, starsPart, stepPart, seenPart);
const TYPED = defineInput(owners("template"), z.object({ shopId: z.int(), stars: z.int() }));

const deciders = (name: string) => ({ name, permission: "decide", where: "anywhere" }) as const;
const APPROVE = defineButton(deciders("templateYes"), wholeNumber, starsPart, z.string());
const WITHDRAW = defineButton(deciders("templateNo"), wholeNumber, starsPart);

function listScreen(t: Messages, shop: Shop): Screen {
  const { template, pages } = t.voice;
  const rows = STARS.map((stars) => {
    const kind = template.kinds[voiceIn(shop).templates[stars] ? "own" : "standard"];
    return `${stars}★ ${kind} · ${template.states[templateState(shop, stars)]}`;
  });
  return {
    body: page(pages.templates, shop, template.about, lines(rows)),
    buttons: keyboard(
      STARS.map((stars) => OPEN.labelled(`${stars}★`, shop.id, stars)),
      backToVoice(t, shop),
    ),
  };
}

/** Every word is shown, since one tap approves them all. */
function wordingsText(t: Messages, voice: VoiceSettings, stars: number): FormattedString {
  const { template } = t.voice;
  const { own, standard, signature } = wordingsOf(voice, stars);
  const quote = (phrases: string[]) => FormattedString.blockquote(phrases.join("\n"));
  return lines([
    ...(own ? [own.length > 1 && template.own, ...own.map((wording) => quote([wording]))] : []),
    ...(standard ? [template.greeting, quote(standard.thanks), template.closing, quote(standard.closing)] : []),
    ...(signature ? [template.signature, quote([signature])] : []),
  ]);
}

function brandSignaturesText({ voice: t }: Messages, { brands }: VoiceSettings): FormattedString | false {
  const rows = brands.flatMap(({ name, signature }) =>
    signature === undefined ? [] : `${oneLine(name, 20)}: ${signature || t.none}`,
  );
  return rows.length > 0 && lines([t.template.brandSignatures, FormattedString.blockquote(rows.join("\n"))]);
}

export const templateScreen = (app: Backend, ctx: BotContext, stars: number) => async (shop: Shop) => {
  const { t, member } = ctx;
  const { template } = t.voice;
  const { digest, approval, whole, waiting } = await templateView(app, ctx.actor, shop.id, stars);
  const edits = ctx.chat?.type === "private" && may(member, "manage");
  const own = voiceIn(shop).templates[stars];
  const standing = approval
    ? `✅ ${template.approvedBy(oneLine(approval.by.name, 40))} · ${day(new Date(approval.at), member.timeZone)}`
    : template.offer;
  const approve = APPROVE.labelled(template.approve(stars), shop.id, stars, digest);
  return {
    body: page(
      template.title(stars),
      shop,
      wordingsText(t, voiceIn(shop), stars),
      lines([
        waiting > 0 && template.waiting(waiting),
        standing,
        approval && !whole && template.partly,
        template.voids,
      ]),
      brandSignaturesText(t, voiceIn(shop)),
      // Last, since a full message cuts its end.
      previewOf(t, signedTemplate(voiceIn(shop), stars, SAMPLE_BUYER)),
    ),
    buttons: keyboard(
      [(!whole || waiting > 0) && { ...approve, style: "primary" }],
      [approval && WITHDRAW.labelled(template.withdraw, shop.id, stars)],
      edits && [
        WRITE.labelled(template.write, shop.id, stars),
        own && RESET.labelled(t.voice.reset, shop.id, stars, "ask", seenTemplates(shop, stars)),
      ],
      edits && [TEMPLATES.labelled(t.buttons.back, shop.id)],
    ),
  } satisfies Screen;
};

/** Replies to ratings with no text: their wording, and its approval once for all. */
export function templatesFeature(app: Backend, features: Features): void {
  const draw = (ctx: BotContext, stars: number) => templateScreen(app, ctx, stars);

  features.button(
    TEMPLATES,
    inShop(app, (ctx, shop) => show(ctx, listScreen(ctx.t, shop))),
  );
  features.button(
    OPEN,
    inShop(app, async (ctx, shop, stars) => show(ctx, await draw(ctx, stars)(shop))),
  );
  features.button(
    TEMPLATE,
    inShop(
      app,
      async (ctx, shop, stars) =>
        stars >= 1 && stars <= 5 ? say(ctx, await draw(ctx, stars)(shop)) : refuse(ctx, ctx.t.refusals.stale_button),
      "decide",
    ),
  );

  features.button(
    APPROVE,
    inShop(
      app,
      async (ctx, shop, stars, digest) => {
        const { template } = ctx.t.voice;

        const changed = await approveTemplate(app, ctx.actor, shop.id, stars, digest);
        if ("refused" in changed) return refuse(ctx, ctx.t.refusals.drafts_only);
        if (changed.released === undefined) await answerTap(ctx, template.changed);
        return showChanged(
          ctx,
          changed,
          draw(ctx, stars),
          changed.released ? template.released(changed.released) : undefined,
        );
      },
      "decide",
    ),
  );
  features.button(
    WITHDRAW,
    inShop(
      app,
      async (ctx, shop, stars) => {
        const changed = await withdrawTemplate(app, ctx.actor, shop.id, stars);
        return showChanged(ctx, changed, draw(ctx, stars), ctx.t.voice.template.withdrawn);
      },
      "decide",
    ),
  );

  features.button(
    WRITE,
    inShop(app, (ctx, shop, stars) => {
      const { template, cancelHint } = ctx.t.voice;
      const text = [template.title(stars), template.ask, template.aboutName, cancelHint].join("\n\n");
      const current = voiceIn(shop).templates[stars]?.join("\n\n");
      return ask(app, ctx, TYPED, { shopId: shop.id, stars }, { text, hint: template.hint, current });
    }),
  );
  features.input(TYPED, (ctx, text, { shopId, stars }) =>
    inShop(app, async (_, shop) => {
      const { t } = ctx;
      const typed = await previewTemplates(app, ctx.actor, shop.id, stars, text);
      if ("refused" in typed)
        return showRefusal(ctx, typed, hasPlaceholder(text) ? t.voice.template.aboutName : undefined);
      const voice = withWording(voiceIn(shop), typed.change);
      const sample = previewOf(t, signedTemplate(voice, stars, SAMPLE_BUYER));
      return showPreview(ctx, shop, typed, t.voice.template.title(stars), wordingsText(t, voice, stars), sample);
    })(ctx, shopId),
  );
  features.button(
    RESET,
    inShop(app, async (ctx, shop, stars, step, seen) => {
      if (step === "yes")
        return showChanged(ctx, await resetTemplates(app, ctx.actor, shop.id, stars, seen), draw(ctx, stars));
      const what = ctx.t.voice.template.title(stars);
      return confirmReset(ctx, what, RESET.data(shop.id, stars, "yes", seen), OPEN.data(shop.id, stars));
    }),
  );
}
