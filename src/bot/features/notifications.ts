import { chunk, range } from "es-toolkit";
import { z } from "zod";
import { isLinksOnly, setLinksOnly } from "../../app/access/links-only.ts";
import { setTimeZone } from "../../app/access/manage-workspaces.ts";
import type { Backend } from "../../app/app.ts";
import { ownShops } from "../../app/shops/find-shop.ts";
import { may } from "../../domain/people.ts";
import { defineButton, wholeNumber } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { keyboard, lines, ticked } from "../screen.ts";
import { type ChatSettings, changeChat, chatSettings } from "../store/chats.ts";
import { groupsOf } from "../store/groups.ts";
import { refuse, show } from "../taps.ts";
import { timeIn, ZONES, zoneRows } from "../views/zone-buttons.ts";

const anywhere = { permission: "see", where: "anywhere" } as const;
const hourPart = wholeNumber.pipe(z.int().max(23));
const SWITCH = defineButton({ name: "notify", ...anywhere }, z.enum(["pushes", "reminders"]), z.enum(["on", "off"]));
const QUIET = defineButton({ name: "quiet", ...anywhere });
const QUIET_FROM = defineButton({ name: "quietFrom", ...anywhere }, hourPart);
/** The same hour twice means none. */
const QUIET_HOURS = defineButton({ name: "quietHours", ...anywhere }, hourPart, hourPart);
const ZONE_LIST = defineButton({ name: "zones", permission: "manage" });
const ZONE = defineButton({ name: "zone", permission: "manage" }, z.enum(ZONES));
const LINKS_ONLY = defineButton({ name: "linksOnly", permission: "manage" }, z.enum(["off", "on"]));

const clock = (hour: number) => `${hour}:00`;

/** What comes unasked to a chat, and when. */
export function notificationsFeature(app: Backend, features: Features): void {
  /** Runs on a person's own chat, or on a group that gets the cards of a shop that they own. */
  function inOwnChat<Args extends unknown[]>(
    handle: (ctx: BotContext, chatId: number, ...args: Args) => Promise<void>,
  ) {
    return async (ctx: BotContext, ...args: Args) => {
      const chatId = ctx.chat?.id ?? ctx.privateChatId;
      const own =
        chatId === ctx.privateChatId ||
        (await groupsOf(app, await ownShops(app, ctx.actor, "manage"))).some((group) => group.chatId === chatId);
      await (own ? handle(ctx, chatId, ...args) : refuse(ctx, ctx.t.notifications.notYourGroup));
    };
  }

  async function showSettings(ctx: BotContext, chatId: number, change?: Partial<ChatSettings>): Promise<void> {
    if (change) await changeChat(app, chatId, change);
    const { notifications: t } = ctx.t;
    const settings = await chatSettings(app, chatId);
    const { quietFrom, quietUntil } = settings;
    const decides = may(ctx.member, "decide");
    const toggle = (what: "pushes" | "reminders") =>
      decides && [SWITCH.labelled(ticked(settings[what], t[what]), what, settings[what] ? "off" : "on")];
    const quiet = quietFrom === null || quietUntil === null ? t.noQuiet : `${clock(quietFrom)}–${clock(quietUntil)}`;
    const setsWorkspace = chatId === ctx.privateChatId && may(ctx.member, "manage");
    const { linksOnly: words } = ctx.t.notices;
    const hidden = await isLinksOnly(app, ctx.actor);
    await show(ctx, {
      body: lines(
        [t.title, decides && t.about, t.aboutQuiet(timeIn(ctx.member.timeZone)), setsWorkspace && words.about],
        "\n\n",
      ),
      buttons: keyboard(
        toggle("pushes"),
        toggle("reminders"),
        [QUIET.labelled(t.quiet(quiet))],
        [setsWorkspace && ZONE_LIST.labelled(t.zone)],
        [setsWorkspace && LINKS_ONLY.labelled(ticked(hidden, words.toggle), hidden ? "off" : "on")],
      ),
    });
  }

  features.command(
    { name: "notifications", ...anywhere, describe: (t) => t.commands.notifications },
    inOwnChat((ctx, chatId) => showSettings(ctx, chatId)),
  );
  features.button(
    SWITCH,
    inOwnChat((ctx, chatId, what, turn) => showSettings(ctx, chatId, { [what]: turn === "on" })),
  );

  features.button(
    QUIET,
    inOwnChat((ctx) => {
      const { notifications: t } = ctx.t;
      const hours = range(24).map((hour) => QUIET_FROM.labelled(clock(hour), hour));
      return show(ctx, {
        body: t.quietFrom,
        buttons: keyboard(...chunk(hours, 6), [QUIET_HOURS.labelled(t.turnQuietOff, 0, 0)]),
      });
    }),
  );
  features.button(
    QUIET_FROM,
    inOwnChat((ctx, _, from) => {
      const hours = range(24).flatMap((hour) => (hour === from ? [] : QUIET_HOURS.labelled(clock(hour), from, hour)));
      return show(ctx, { body: ctx.t.notifications.quietUntil(clock(from)), buttons: keyboard(...chunk(hours, 6)) });
    }),
  );
  features.button(
    QUIET_HOURS,
    inOwnChat((ctx, chatId, quietFrom, quietUntil) =>
      showSettings(
        ctx,
        chatId,
        quietFrom === quietUntil ? { quietFrom: null, quietUntil: null } : { quietFrom, quietUntil },
      ),
    ),
  );

  features.button(LINKS_ONLY, async (ctx, turn) => {
    const isSet = await setLinksOnly(app, ctx.actor, turn === "on");
    await (isSet ? showSettings(ctx, ctx.privateChatId) : refuse(ctx, ctx.t.notices.refusals.no_pages));
  });

  features.button(ZONE_LIST, (ctx) => {
    const zones = zoneRows(ctx.member.timeZone, ZONE.data);
    return show(ctx, { body: ctx.t.notifications.chooseZone, buttons: keyboard(...zones) });
  });
  features.button(ZONE, async (ctx, timeZone) => {
    await setTimeZone(app, ctx.actor, timeZone);
    ctx.member.timeZone = timeZone;
    await showSettings(ctx, ctx.privateChatId);
  });
}
