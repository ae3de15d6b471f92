import { isEqual } from "es-toolkit";
import { z } from "zod";
import type { Backend } from "../../app/app.ts";
import { ownShops } from "../../app/shops/find-shop.ts";
import { defineButton, wholeNumber } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { keyboard, MOST_BUTTONS, ticked } from "../screen.ts";
import type { Destination } from "../store/announcements.ts";
import { chatSettings } from "../store/chats.ts";
import { groupsOf, moveToGroup, servesOthers, takeFromGroup } from "../store/groups.ts";
import { refuse, show, warnIfOutdated } from "../taps.ts";

const HERE = defineButton({ name: "here", permission: "manage", where: "group" }, wholeNumber, z.enum(["on", "off"]));

/** A plain reply thread has an id too, which cannot be sent to. */
function placeOf({ chat, msg, privateChatId }: BotContext): Destination {
  return { chatId: chat?.id ?? privateChatId, topicId: (msg?.is_topic_message && msg.message_thread_id) || 0 };
}

/** Chooses the shops whose cards come to a group, or to a topic in it. */
export function groupsFeature(app: Backend, features: Features): void {
  async function showChoice(ctx: BotContext): Promise<void> {
    const { t } = ctx;
    const { chatId, topicId } = placeOf(ctx);
    const shops = (await ownShops(app, ctx.actor, "manage")).slice(0, MOST_BUTTONS);
    const groups = await groupsOf(app, shops);
    const rows = shops.map((shop) => {
      const here = groups.some((group) => isEqual(group, { shopId: shop.id, chatId, topicId }));
      return [HERE.labelled(ticked(here, shop.name), shop.id, here ? "off" : "on")];
    });
    await show(ctx, { body: rows.length > 0 ? t.groups.choose : t.status.noShops, buttons: keyboard(...rows) });
  }

  features.command(
    { name: "here", permission: "manage", where: "anywhere", describe: (t) => t.commands.here },
    (ctx) => (ctx.chat?.type === "private" ? ctx.reply(ctx.t.groups.howTo) : showChoice(ctx)),
  );

  features.button(HERE, async (ctx, shopId, turn) => {
    const place = placeOf(ctx);
    if (await servesOthers(app, ctx.member, place.chatId)) return refuse(ctx, ctx.t.groups.taken);
    if (turn === "off") await warnIfOutdated(ctx, await takeFromGroup(app, ctx.actor, shopId, place));
    else await moveToGroup(app, ctx.actor, shopId, place, (await chatSettings(app, ctx.privateChatId)).language);
    await showChoice(ctx);
  });
}
