import { FormattedString } from "@grammyjs/parse-mode";
import { Composer } from "grammy";
import { z } from "zod";
import type { App } from "../../app/app.ts";
import { cardGaps, GAP_DAYS } from "../../app/facts/card-gaps.ts";
import { confirmFact, discardCorrection, factView, listFacts, removeFact } from "../../app/facts/manage-facts.ts";
import { hideContacts } from "../../domain/buyers/privacy.ts";
import { factCard, factList } from "../cards/fact-text.ts";
import type { BotContext } from "../context.ts";
import { refusalText } from "../messages/index.ts";
import { asMessage, lines, oneLine } from "../screen.ts";
import { answerTap, askToType, redraw, wholeNumber } from "../taps.ts";

const tapSchema = z.tuple([
  z.literal("fact"),
  z.enum(["page", "show", "correct", "confirm", "discard", "remove"]),
  wholeNumber,
  wholeNumber,
]);

const CHANGES = { confirm: confirmFact, discard: discardCorrection, remove: removeFact };

/** What the seller has taught the bot, and what the cards still fail to say. */
export function factsFeature(app: App): Composer<BotContext> {
  const feature = new Composer<BotContext>();

  feature.command("facts", async (ctx) => {
    await ctx.reply(...asMessage(factList(ctx.t, 0, await listFacts(app, ctx.person.id, 0))));
  });

  feature.command("gaps", async (ctx) => {
    const { gaps: t } = ctx.t;
    const entries = (await cardGaps(app, ctx.person.id)).map(({ shop, product, question, times, answer }) =>
      lines([
        FormattedString.b(`${times}× ${oneLine(product, 60)} · ${shop}`),
        FormattedString.i(oneLine(hideContacts(question), 120)),
        answer ? `📌 ${oneLine(answer, 120)}` : undefined,
      ]),
    );
    await ctx.reply(
      ...asMessage({ body: lines([(entries.length > 0 ? t.title : t.none)(GAP_DAYS), ...entries], "\n\n") }),
    );
  });

  feature.callbackQuery(/^fact:/, async (ctx) => {
    const { t, person } = ctx;
    const tap = tapSchema.safeParse(ctx.callbackQuery.data.split(":")).data;
    if (!tap) return answerTap(ctx, t.refusals.stale_fact);
    const [, action, id, version] = tap;
    if (action === "page") {
      await answerTap(ctx);
      return redraw(ctx, factList(t, id, await listFacts(app, person.id, id)));
    }

    const changes = action !== "show" && action !== "correct";
    const outcome = changes ? await CHANGES[action](app, { by: person, factId: id, version }) : {};
    const fact = await factView(app, person.id, id);
    await answerTap(ctx, fact ? refusalText(t, outcome) : t.refusals.no_access);
    if (!fact) return;
    if (action !== "correct" || fact.standing === "removed") return redraw(ctx, factCard(t, fact));
    const prompt = { text: t.facts.correctPrompt, hint: t.facts.correctHint, current: fact.answer };
    return askToType(app, ctx, prompt, { purpose: "fact", factId: id, revision: fact.version });
  });
  return feature;
}
