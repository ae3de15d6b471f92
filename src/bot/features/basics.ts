import { FormattedString } from "@grammyjs/parse-mode";
import { findKey, groupBy } from "es-toolkit";
import { z } from "zod";
import type { Backend } from "../../app/app.ts";
import { countOwnQueue } from "../../app/inbox/queue.ts";
import type { ShopSummary } from "../../app/shops/list-shops.ts";
import { listShops } from "../../app/shops/list-shops.ts";
import { may } from "../../domain/people.ts";
import { BEING_DRAFTED, IN_FLIGHT, isOneOf, type State } from "../../domain/replies/lifecycle.ts";
import { LANGUAGES } from "../../domain/shops.ts";
import { secondsSince } from "../../domain/time.ts";
import { dayAndTime } from "../../wording/dates.ts";
import { MESSAGES, type Messages } from "../../wording/messages.ts";
import { defineButton } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { commandsFor, refreshMenu } from "../menu.ts";
import { keyboard, lines } from "../screen.ts";
import { changeChat, holdChat } from "../store/chats.ts";
import { UPDATE_DROPPED } from "../store/updates.ts";
import { show } from "../taps.ts";
import { firstShopScreen } from "./shops.ts";

/** The second part names the screen to come back to. */
const LANGUAGE = defineButton({ name: "language", permission: "see" }, z.enum(LANGUAGES), z.enum(["start", "none"]));

/** How /help sorts the commands. Any other is a setting. */
const SECTIONS = {
  replies: ["queue", "pause", "resume", "recent", "knowledge", "learn", "files"],
  reports: ["ask", "metrics", "study", "stats", "digest", "worst", "gaps", "status", "export"],
  models: ["models", "costs"],
};

function shopStatus(t: Messages, shop: ShopSummary, waiting: number): FormattedString {
  const total = (states: readonly State[]) =>
    shop.replies.reduce((sum, { state, count }) => sum + (isOneOf(state, states) ? count : 0), 0);
  return lines([
    lines([FormattedString.b(shop.name), t.marketplaces[shop.marketplace]], " · "),
    t.shops.mode(t.voice.mode.names[shop.mode]),
    t.status.counts(waiting, total([...BEING_DRAFTED, "approved", ...IN_FLIGHT]), total(["published"])),
    shop.polledAt ? t.status.polled(Math.floor(secondsSince(shop.polledAt) / 60)) : t.status.neverPolled,
    shop.paused && t.status.paused,
    ...shop.alerts.map((topic) => `⚠️ ${t.alerts[topic]}`),
  ]);
}

function greeting({ t, member }: BotContext): FormattedString {
  return lines([t.welcome[member.role], may(member, "decide") && t.aboutDrafts, t.allCommands], "\n\n");
}

/** The welcome, help, the shops' status and the language. */
export function basicsFeature(app: Backend, features: Features): void {
  function help({ t, member }: BotContext) {
    const grouped = groupBy(
      commandsFor(features, t, member),
      ({ command }) => findKey(SECTIONS, (names) => names.includes(command)) ?? "settings",
    );
    const titles = { ...t.helpSections, models: t.models.title };
    const sections = (["replies", "reports", "settings", "models"] as const).map(
      (section) =>
        section in grouped &&
        lines([
          FormattedString.b(titles[section]),
          ...grouped[section].map(({ command, description }) => `/${command} — ${description}`),
        ]),
    );
    const about = may(member, "decide") ? FormattedString.expandableBlockquote(t.aboutDrafts) : t.welcome[member.role];
    return lines([about, ...sections], "\n\n");
  }

  async function welcome(ctx: BotContext): Promise<void> {
    const { body, buttons = keyboard() } = (await firstShopScreen(app, ctx)) ?? { body: greeting(ctx) };
    const other = ctx.t === MESSAGES.ru ? "en" : "ru";
    await show(ctx, {
      body,
      buttons: keyboard(...buttons.inline_keyboard, [LANGUAGE.labelled(MESSAGES[other].language, other, "start")]),
    });
  }

  features.command({ name: "start", permission: "see" }, async (ctx) => {
    await holdChat(app, ctx.privateChatId, 0);
    await welcome(ctx);
    await refreshMenu(app, features, ctx.privateChatId);
  });

  features.command({ name: "status", permission: "see", describe: (t) => t.commands.status }, async (ctx) => {
    const { t } = ctx;
    const [shops, queues] = await Promise.all([listShops(app, ctx.actor), countOwnQueue(app, ctx.actor, "see")]);
    const blocks = shops.map((shop) => shopStatus(t, shop, queues.find(({ shopId }) => shopId === shop.id)?.all ?? 0));
    await show(ctx, { body: shops.length > 0 ? lines(blocks, "\n\n") : t.status.noShops });
  });

  features.command({ name: "language", permission: "see", describe: (t) => t.commands.language }, (ctx) => {
    const choices = LANGUAGES.map((language) => LANGUAGE.labelled(MESSAGES[language].language, language, "none"));
    return show(ctx, { body: ctx.t.chooseLanguage, buttons: keyboard(choices) });
  });
  features.button(LANGUAGE, async (ctx, language, from) => {
    await changeChat(app, ctx.privateChatId, { language });
    ctx.t = MESSAGES[language];
    await (from === "start" ? welcome(ctx) : show(ctx, { body: ctx.t.languageSet }));
    await refreshMenu(app, features, ctx.privateChatId);
  });

  features.notice(UPDATE_DROPPED, ({ t, member }, { at, what }) => ({
    body: t.dropped(dayAndTime(new Date(at), member.timeZone), what),
  }));

  // Every command closes the person's input requests, and this one does nothing else.
  features.command({ name: "cancel", permission: "see", where: "anywhere" }, (ctx) =>
    ctx.reply(ctx.t.inputRequests.cancelled),
  );

  features.command({ name: "help", permission: "see", describe: (t) => t.commands.help }, (ctx) =>
    show(ctx, { body: help(ctx) }),
  );
}
