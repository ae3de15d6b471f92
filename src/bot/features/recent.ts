import { FormattedString } from "@grammyjs/parse-mode";
import type { Backend } from "../../app/app.ts";
import { RECENT_PER_PAGE, recentReplies } from "../../app/replies/recent.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { defineButton, wholeNumber } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { lines, pageButtons, type Screen } from "../screen.ts";
import { show } from "../taps.ts";
import { OPEN } from "../views/draft-card-buttons.ts";

const PAGE = defineButton({ name: "recent", permission: "decide" }, wholeNumber);

async function recentScreen(app: Backend, { t, actor }: BotContext, page: number): Promise<Screen> {
  const { replies, more } = await recentReplies(app, actor, page);
  const number = (index: number) => `${page * RECENT_PER_PAGE + index + 1}`;
  const entries = replies.map((reply, index) =>
    lines([
      FormattedString.b(
        `${number(index)}. ${reply.shop} · ${reply.rating ? `${reply.rating}★` : t.draftCard[reply.kind]}`,
      ),
      FormattedString.i(oneLine(buyerWords(reply), 100) || t.draftCard.noText),
      oneLine(reply.correctedText ?? reply.postedText ?? "", 200),
      reply.correctedText !== null && t.recent.correcting,
    ]),
  );
  const items = replies.map(({ id, revision }, index) => OPEN.labelled(number(index), id, revision));
  return {
    body: lines([entries.length > 0 ? t.recent.title : t.recent.none, ...entries], "\n\n"),
    buttons: pageButtons(items, page, more, PAGE.data),
  };
}

/** What went out lately, with a way to open each reply's card and correct it. */
export function recentFeature(app: Backend, features: Features): void {
  const showPage = async (ctx: BotContext, page: number) => show(ctx, await recentScreen(app, ctx, page));
  features.command({ name: "recent", permission: "decide", describe: (t) => t.commands.recent }, (ctx) =>
    showPage(ctx, 0),
  );
  features.button(PAGE, showPage);
}
