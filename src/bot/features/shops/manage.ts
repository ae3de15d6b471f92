import { FormattedString } from "@grammyjs/parse-mode";
import { chunk } from "es-toolkit";
import { z } from "zod";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { deleteShop, SHOP_DELETED } from "../../../app/onboarding/delete-shop.ts";
import { unfinishedSetups } from "../../../app/onboarding/setup/setups.ts";
import { ownShop, ownShops } from "../../../app/shops/find-shop.ts";
import { changeShop, renameShop, shopState } from "../../../app/shops/shop-settings.ts";
import { PROFILES } from "../../../domain/marketplace.ts";
import { may } from "../../../domain/people.ts";
import { DEADLINE_HOURS, LONGEST_SHOP_NAME, sameName, shopName } from "../../../domain/shops.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { secondsSince } from "../../../domain/time.ts";
import { expiryText } from "../../../wording/tokens.ts";
import { defineInput } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, MOST_BUTTONS, ticked } from "../../screen.ts";
import { ask, refuse, say, show } from "../../taps.ts";
import { SHOP, SHOP_TOKEN } from "../../views/shop-buttons.ts";
import { timeIn, zoneRows } from "../../views/zone-buttons.ts";
import { inShop, MODE, owners, page, VOICE } from "../voice/frame.ts";
import {
  ADD_SHOP,
  CONTINUE,
  DEADLINE,
  DELETE,
  HISTORY,
  RATINGS,
  RENAME,
  SET_DEADLINE,
  SHOPS,
  ZONE,
  ZONE_LIST,
} from "./buttons.ts";

const ofShop = z.object({ shopId: z.int() });
const NAME = defineInput(owners("shopName"), ofShop);
const DELETION = defineInput(owners("shopDeletion"), ofShop);

const LONGEST_LABEL = 32;

/** /shops: the list, a shop's screen and its settings. */
export function manageFeature(app: Backend, features: Features): void {
  async function showList(ctx: BotContext): Promise<void> {
    const { t, member } = ctx;
    const owner = may(member, "manage");
    const [shops, begun] = await Promise.all([ownShops(app, ctx.actor), owner ? unfinishedSetups(app, ctx.actor) : []]);
    const listed = shops.slice(0, MOST_BUTTONS - begun.length);
    return show(ctx, {
      body: shops.length > 0 ? t.shops.list : owner ? t.shops.none : t.status.noShops,
      buttons: keyboard(
        ...listed.map(({ id, name }) => [SHOP.labelled(oneLine(name, LONGEST_LABEL), id)]),
        ...begun.map(({ id, marketplace }) => [CONTINUE.labelled(t.shops.finish(t.marketplaces[marketplace]), id)]),
        [owner && ADD_SHOP.labelled(t.shops.add)],
      ),
    });
  }

  async function showShop(ctx: BotContext, shop: Shop): Promise<void> {
    const { t, member } = ctx;
    const { id, marketplace, tokenExpiresAt } = shop;
    const { polledAt, alerts } = await shopState(app, ctx.actor, id);
    const live = shop.sealedToken !== null;
    const expired = tokenExpiresAt !== null && secondsSince(tokenExpiresAt) > 0;
    const state = [
      t.shops.mode(t.voice.mode.names[shop.mode]),
      polledAt ? t.status.polled(Math.floor(secondsSince(polledAt) / 60)) : t.status.neverPolled,
      expired ? t.shops.expired : expiryText(t, marketplace, tokenExpiresAt, member.timeZone),
      t.shops.deadlineIs(shop.deadlineHours),
      PROFILES[marketplace].archivesBareRatings && t.shops.ratingsAre(shop.archivedRatings),
      shop.pausedBy !== null && t.status.paused,
    ];
    const settings = [
      [VOICE.labelled(t.shops.voice, id), live && MODE.labelled(t.shops.modeButton, id)],
      [RENAME.labelled(t.shops.rename, id), live && DEADLINE.labelled(t.shops.deadline, id)],
      [live && PROFILES[marketplace].archivesBareRatings && RATINGS.labelled(t.shops.ratings, id, "ask")],
      [ZONE_LIST.labelled(t.shops.zone(timeIn(shop.timeZone)), id)],
      [HISTORY.labelled(t.shopHistory.title, id)],
      [SHOP_TOKEN.labelled(live ? t.shops.replaceToken : t.shops.addToken, id)],
      [DELETE.labelled(t.shops.delete, id)],
    ];
    return show(ctx, {
      body: lines(
        [
          lines([FormattedString.b(shop.name), t.marketplaces[marketplace]]),
          live ? lines(state) : t.shops.byFiles,
          ...alerts.map((topic) => `⚠️ ${t.alerts[topic]}`),
        ],
        "\n\n",
      ),
      buttons: keyboard(...(may(member, "manage") ? settings : []), [SHOPS.labelled(t.shops.toList)]),
    });
  }

  const back = ({ t }: BotContext, { id }: Shop) => [SHOP.labelled(t.buttons.back, id)];

  features.command({ name: "shops", permission: "see", describe: (t) => t.shops.command }, showList);
  features.button(SHOPS, showList);
  features.button(SHOP, inShop(app, showShop, "see"));

  features.button(
    RENAME,
    inShop(app, (ctx, { id, name }) =>
      ask(app, ctx, NAME, { shopId: id }, { text: ctx.t.shops.askName(name), hint: ctx.t.shops.nameHint }),
    ),
  );
  features.input(NAME, async (ctx, text, { shopId }) => {
    const name = shopName(text);
    const renamed = name && (await renameShop(app, ctx.actor, shopId, name));
    if (renamed) return showShop(ctx, renamed);
    await refuse(ctx, name ? ctx.t.shops.nameTaken : ctx.t.shops.badName(LONGEST_SHOP_NAME));
    return "again";
  });

  features.button(
    DEADLINE,
    inShop(app, (ctx, shop) => {
      const { shops: t } = ctx.t;
      const choices = DEADLINE_HOURS.map((hours) =>
        SET_DEADLINE.labelled(ticked(hours === shop.deadlineHours, t.hours(hours)), shop.id, hours),
      );
      const buttons = keyboard(...chunk(choices, 3), back(ctx, shop));
      return show(ctx, { body: page(t.deadlineTitle, shop, t.aboutDeadline), buttons });
    }),
  );
  features.button(
    SET_DEADLINE,
    inShop(app, async (ctx, shop, deadlineHours) => {
      if (!DEADLINE_HOURS.includes(deadlineHours)) return refuse(ctx, ctx.t.refusals.stale_button);
      return showShop(ctx, await changeShop(app, ctx.actor, shop.id, { deadlineHours }));
    }),
  );

  features.button(
    ZONE_LIST,
    inShop(app, (ctx, shop) => {
      const { shops: t } = ctx.t;
      const buttons = keyboard(...zoneRows(shop.timeZone, (zone) => ZONE.data(shop.id, zone)), back(ctx, shop));
      return show(ctx, { body: page(t.zoneTitle, shop, t.aboutZone(shop.timeZone)), buttons });
    }),
  );
  features.button(
    ZONE,
    inShop(app, async (ctx, shop, timeZone) => showShop(ctx, await changeShop(app, ctx.actor, shop.id, { timeZone }))),
  );

  features.button(
    RATINGS,
    inShop(app, async (ctx, shop, choice) => {
      const { shops: t, refusals } = ctx.t;
      if (!PROFILES[shop.marketplace].archivesBareRatings) return refuse(ctx, refusals.stale_button);
      if (choice !== "ask")
        return showShop(ctx, await changeShop(app, ctx.actor, shop.id, { archivedRatings: choice === "on" }));
      const choices = [
        RATINGS.labelled(ticked(shop.archivedRatings, t.ratingsOn), shop.id, "on"),
        RATINGS.labelled(ticked(!shop.archivedRatings, t.ratingsOff), shop.id, "off"),
      ];
      return show(ctx, { body: page(t.ratings, shop, t.aboutRatings), buttons: keyboard(choices, back(ctx, shop)) });
    }),
  );

  // Deletion is confirmed by typing the shop's name, so that stray taps cannot delete a shop.
  features.button(
    DELETE,
    inShop(app, (ctx, { id, name }) =>
      ask(app, ctx, DELETION, { shopId: id }, { text: ctx.t.shops.confirmDelete(name), hint: ctx.t.shops.nameHint }),
    ),
  );
  features.input(DELETION, async (ctx, text, { shopId }) => {
    const shop = await ownShop(app, ctx.actor, shopId, "manage");

    if (!sameName(text, shop.name)) {
      return say(ctx, {
        body: ctx.t.shops.notDeleted,
        buttons: keyboard([SHOP.labelled(ctx.t.shops.settings, shopId)]),
      });
    }
    await deleteShop(app, ctx.actor, shopId);
    return say(ctx, { body: ctx.t.shops.disconnected(shop.name) });
  });
  features.notice(SHOP_DELETED, ({ t }, { name, by }) => ({ body: t.shops.deleted(name, by) }));
}
