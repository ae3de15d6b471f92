import { z } from "zod";
import type { App } from "../../app/app.ts";
import { changeChat, holdChat } from "../../app/inbox/chats.ts";
import { dropPrompts } from "../../app/inbox/prompts.ts";
import { listShops, type ShopSummary } from "../../app/shops/manage-shops.ts";
import { secondsSince } from "../../app/timing.ts";
import { MARKETPLACE_TITLES } from "../../domain/marketplace.ts";
import { may } from "../../domain/people.ts";
import { BEING_DRAFTED, IN_FLIGHT, isOneOf, type State, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { LANGUAGES } from "../../domain/shops.ts";
import { defineButton } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { commandsFor, refreshMenu } from "../menu.ts";
import { MESSAGES, type Messages } from "../messages/index.ts";
import { keyboard, lines } from "../screen.ts";
import { show } from "../taps.ts";
import { firstShopScreen } from "./shops.ts";

/** The second part names the screen to come back to. */
const LANGUAGE = defineButton({ name: "language", permission: "see" }, z.enum(LANGUAGES), z.enum(["start", "none"]));

function shopStatus(t: Messages, shop: ShopSummary): string {
  const total = (states: readonly State[]) =>
    shop.replies.reduce((sum, { state, count }) => sum + (isOneOf(state, states) ? count : 0), 0);
  return [
    `${shop.name} · ${MARKETPLACE_TITLES[shop.marketplace]} · ${t.status.modes[shop.mode]}`,
    t.status.counts(total(WITH_PERSON), total([...BEING_DRAFTED, "approved", ...IN_FLIGHT]), total(["published"])),
    shop.polledAt ? t.status.polled(Math.max(Math.floor(secondsSince(shop.polledAt) / 60), 0)) : t.status.neverPolled,
    ...(shop.paused ? [t.status.paused] : []),
    ...shop.alerts.map((topic) => `⚠️ ${t.alerts[topic]}`),
  ].join("\n");
}

/** The welcome, help, the shops' status and the language. */
export function basicsFeature(app: App, features: Features): void {
  function help({ t, member }: BotContext) {
    const commands = commandsFor(features, t, member).map(({ command, description }) => `/${command} — ${description}`);
    return lines([t.welcome[member.role], may(member, "decide") && t.aboutCards, commands.join("\n")], "\n\n");
  }

  async function welcome(ctx: BotContext): Promise<void> {
    const { body, buttons = keyboard() } = (await firstShopScreen(app, ctx)) ?? { body: help(ctx) };
    const other = ctx.t === MESSAGES.ru ? "en" : "ru";
    await show(ctx, {
      body,
      buttons: keyboard(...buttons.inline_keyboard, [LANGUAGE.labelled(MESSAGES[other].language, other, "start")]),
    });
  }

  features.command({ name: "start", permission: "see" }, async (ctx) => {
    await holdChat(app, ctx.person.id, 0);
    await welcome(ctx);
    await refreshMenu(app, features, ctx.person.id);
  });

  features.command({ name: "status", permission: "see", describe: (t) => t.commands.status }, async (ctx) => {
    const shops = (await listShops(app, ctx.person.id)).map((shop) => shopStatus(ctx.t, shop));
    await show(ctx, { body: shops.join("\n\n") || ctx.t.status.noShops });
  });

  features.command({ name: "language", permission: "see", describe: (t) => t.commands.language }, (ctx) => {
    const choices = LANGUAGES.map((language) => LANGUAGE.labelled(MESSAGES[language].language, language, "none"));
    return show(ctx, { body: ctx.t.chooseLanguage, buttons: keyboard(choices) });
  });
  features.button(LANGUAGE, async (ctx, language, from) => {
    await changeChat(app, ctx.person.id, { language });
    ctx.t = MESSAGES[language];
    await (from === "start" ? welcome(ctx) : show(ctx, { body: ctx.t.languageSet }));
    await refreshMenu(app, features, ctx.person.id);
  });

  features.command({ name: "cancel", permission: "see", where: "anywhere" }, async (ctx) => {
    await dropPrompts(app, ctx.chat?.id ?? ctx.person.id, ctx.person.id);
    await ctx.reply(ctx.t.prompts.cancelled);
  });

  features.command({ name: "help", permission: "see", describe: (t) => t.commands.help }, (ctx) =>
    show(ctx, { body: help(ctx) }),
  );
}
