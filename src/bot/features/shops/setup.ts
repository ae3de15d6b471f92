import { FormattedString } from "@grammyjs/parse-mode";
import { shopFor } from "../../../app/access/rights.ts";
import type { App } from "../../../app/app.ts";
import {
  beginSetup,
  cancelSetup,
  chooseMode,
  finishSetup,
  finishWithoutToken,
  hasRoomForShop,
  minutesToWait,
  tryAgain,
} from "../../../app/onboarding/setup/choices.ts";
import {
  accessOf,
  SETUP_STEP,
  type Setup,
  setupFor,
  TOKEN_ACCEPTED,
  TOKEN_REPLACED,
  TRIAL_PART,
  unfinishedSetups,
} from "../../../app/onboarding/setup/setups.ts";
import { showTrial, trialOf } from "../../../app/onboarding/setup/trial.ts";
import { SETUP_LIMITS } from "../../../domain/setup/steps.ts";
import { accessText } from "../../../wording/tokens.ts";
import { SHOP, SHOP_TOKEN } from "../../cards/shop-buttons.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines } from "../../screen.ts";
import { answerTap, refuse, say, show, warnIfOutdated } from "../../taps.ts";
import { inShop } from "../voice/frame.ts";
import {
  ADD_SHOP,
  BACKLOG,
  CANCEL,
  CONTINUE,
  MARKETPLACE,
  NO_TOKEN,
  SETUP_MODE,
  SHOPS,
  SHOW_TRIAL,
  TRY_AGAIN,
} from "./buttons.ts";
import {
  byFilesScreen,
  connectedScreen,
  directionsScreen,
  marketplaceScreen,
  setupScreen,
  unfinishedScreen,
} from "./setup-screens.ts";
import { askForToken } from "./token-entry.ts";
import { trialPart } from "./trial-text.ts";

/** From the choice of a marketplace to a connected shop. */
export function setupFeature(app: App, features: Features): void {
  const stale = (ctx: BotContext) => refuse(ctx, ctx.t.refusals.stale_button);

  function inSetup<Args extends unknown[]>(handle: (ctx: BotContext, setup: Setup, ...args: Args) => Promise<unknown>) {
    return async (ctx: BotContext, setupId: number, ...args: Args) => {
      const setup = await setupFor(app, ctx.member, setupId);
      return setup ? handle(ctx, setup, ...args) : stale(ctx);
    };
  }

  async function open(ctx: BotContext, setup: Setup | undefined, put = show): Promise<void> {
    if (!setup) return stale(ctx);
    if (setup.step !== "token") return put(ctx, await setupScreen(app, ctx, setup));
    await put(ctx, directionsScreen(ctx.t, setup));
    await askForToken(app, ctx, setup);
  }

  const full = (ctx: BotContext) => refuse(ctx, ctx.t.setup.tooManyShops(SETUP_LIMITS.shops));
  features.button(ADD_SHOP, async (ctx) => {
    if (!(await hasRoomForShop(app, ctx.member))) return full(ctx);
    const begun = (await unfinishedSetups(app, ctx.member)).find(({ shopId, step }) => !shopId && step !== "token");
    return show(ctx, begun ? unfinishedScreen(ctx.t, begun) : marketplaceScreen(ctx.t, false));
  });
  features.button(MARKETPLACE, async (ctx, marketplace) => {
    if (!(await hasRoomForShop(app, ctx.member))) return full(ctx);
    const setup = await beginSetup(app, ctx.person.id, marketplace);
    return setup && setup.step !== "token" ? show(ctx, unfinishedScreen(ctx.t, setup)) : open(ctx, setup);
  });
  // In a new message, for the tapped one may be an alert.
  features.button(
    SHOP_TOKEN,
    inShop(app, async (ctx, shop) => open(ctx, await beginSetup(app, ctx.person.id, shop), say)),
  );
  features.button(
    CONTINUE,
    inSetup((ctx, setup) => open(ctx, setup)),
  );

  features.button(
    TRY_AGAIN,
    inSetup(async (ctx, setup) => {
      const minutes = await minutesToWait(app, ctx.person.id);
      return minutes > 0 ? refuse(ctx, ctx.t.tokens.tooOften(minutes)) : open(ctx, await tryAgain(app, setup));
    }),
  );
  features.button(
    NO_TOKEN,
    inSetup(async (ctx, setup) => {
      const shop = await finishWithoutToken(app, ctx.member, setup);
      return shop ? show(ctx, byFilesScreen(ctx.t, shop)) : stale(ctx);
    }),
  );
  features.button(
    SHOW_TRIAL,
    inSetup(async (ctx, setup) => {
      if (!(await showTrial(app, setup))) return stale(ctx);
      return answerTap(ctx, undefined, ctx.t.setup.trial.coming);
    }),
  );

  features.button(
    SETUP_MODE,
    inSetup(async (ctx, setup, choice) => {
      const moved = await chooseMode(app, setup, choice === "back" ? null : choice);
      if (!moved || choice === "back") return open(ctx, moved);
      // The backlog comes as a new message, so that a second tap lands on no button that spends or publishes.
      await show(ctx, { body: ctx.t.setup.mode.chosen(ctx.t.voice.mode.names[choice]) });
      return open(ctx, moved, say);
    }),
  );
  features.button(
    BACKLOG,
    inSetup(async (ctx, setup, choice, seen) => {
      const { shop, setup: setBack, refused } = await finishSetup(app, ctx.member, setup, choice, seen);
      await warnIfOutdated(ctx, refused);
      if (shop) return show(ctx, connectedScreen(ctx.t, shop, setup.canPublish));
      return setBack ? show(ctx, await setupScreen(app, ctx, setBack)) : stale(ctx);
    }),
  );

  features.button(
    CANCEL,
    inSetup(async (ctx, setup, step) => {
      const { setup: t, shops } = ctx.t;
      if (step === "ask" && setup.sealedToken) {
        const yes = { ...CANCEL.labelled(t.yesCancel, setup.id, "yes"), style: "danger" } as const;
        return show(ctx, {
          body: t.confirmCancel,
          buttons: keyboard([yes], [CONTINUE.labelled(t.continue, setup.id)]),
        });
      }
      await cancelSetup(app, setup);
      return show(ctx, { body: t.cancelled, buttons: keyboard([SHOPS.labelled(shops.toList)]) });
    }),
  );

  features.notice(SETUP_STEP, async (reader, { setupId }) => {
    const setup = await setupFor(app, reader.member, setupId);
    return setup && setupScreen(app, reader, setup);
  });
  features.notice(TOKEN_ACCEPTED, async ({ t, member }, { setupId }) => {
    const setup = await setupFor(app, member, setupId);
    if (!setup) return undefined;
    const access = accessText(t, setup.marketplace, accessOf(setup), member.timeZone);
    return { body: lines([lines([FormattedString.b(t.tokens.accepted), access]), t.setup.readingReviews], "\n\n") };
  });
  features.notice(TRIAL_PART, async ({ t, member }, { setupId, part }) => {
    const setup = await setupFor(app, member, setupId);
    return setup && trialPart(t, await trialOf(app.db, setup), part);
  });
  features.notice(TOKEN_REPLACED, async ({ t, member }, { shopId, warnings }) => {
    const shop = await shopFor(app.db, member.id, shopId, "manage");
    if (!shop) return undefined;
    const access = accessText(t, shop.marketplace, accessOf({ ...shop, warnings }), member.timeZone);
    return {
      body: lines([FormattedString.b(t.tokens.replaced(shop.name)), access]),
      buttons: keyboard([SHOP.labelled(t.shops.settings, shop.id)]),
    };
  });
}
