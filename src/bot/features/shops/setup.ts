import { FormattedString } from "@grammyjs/parse-mode";
import type { Backend } from "../../../app/app.ts";
import {
  beginSetup,
  cancelSetup,
  chooseMode,
  finishSetup,
  finishWithoutToken,
  hasRoomForShop,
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
import { setupDetails, showTrial } from "../../../app/onboarding/setup/trial-drafts.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { PROFILES } from "../../../domain/marketplace.ts";
import { SETUP_LIMITS } from "../../../domain/setup/steps.ts";
import { accessText } from "../../../wording/tokens.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines } from "../../screen.ts";
import { answerTap, refuse, say, show, warnIfOutdated } from "../../taps.ts";
import { SHOP, SHOP_TOKEN } from "../../views/shop-buttons.ts";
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
export function setupFeature(app: Backend, features: Features): void {
  const stale = (ctx: BotContext) => refuse(ctx, ctx.t.refusals.stale_button);

  function inSetup<Args extends unknown[]>(handle: (ctx: BotContext, setup: Setup, ...args: Args) => Promise<unknown>) {
    return async (ctx: BotContext, setupId: number, ...args: Args) => {
      const setup = await setupFor(app, ctx.actor, setupId);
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
    if (!(await hasRoomForShop(app, ctx.actor))) return full(ctx);
    const begun = (await unfinishedSetups(app, ctx.actor)).find(({ shopId, step }) => !shopId && step !== "token");
    return show(ctx, begun ? unfinishedScreen(ctx.t, begun) : marketplaceScreen(ctx.t, false));
  });
  features.button(MARKETPLACE, async (ctx, marketplace) => {
    const setup = await beginSetup(app, ctx.actor, marketplace);
    if (setup === "full") return full(ctx);
    return setup && setup.step !== "token" ? show(ctx, unfinishedScreen(ctx.t, setup)) : open(ctx, setup);
  });
  // In a new message, for the tapped one may be an alert.
  features.button(SHOP_TOKEN, async (ctx, shopId) => {
    const setup = await beginSetup(app, ctx.actor, { shopId });
    return setup === "full" ? full(ctx) : open(ctx, setup, say);
  });
  features.button(
    CONTINUE,
    inSetup((ctx, setup) => open(ctx, setup)),
  );

  features.button(TRY_AGAIN, async (ctx, setupId) => {
    const moved = await tryAgain(app, ctx.actor, setupId);
    return moved && "minutesToWait" in moved
      ? refuse(ctx, ctx.t.tokens.tooOften(moved.minutesToWait))
      : open(ctx, moved);
  });
  features.button(
    NO_TOKEN,
    inSetup(async (ctx, setup) => {
      const shop = PROFILES[setup.marketplace].needsPaidPlan && (await finishWithoutToken(app, ctx.actor, setup.id));
      return shop ? show(ctx, byFilesScreen(ctx.t, shop)) : stale(ctx);
    }),
  );
  features.button(
    SHOW_TRIAL,
    inSetup(async (ctx, setup) => {
      if (!(await showTrial(app, ctx.actor, setup.id))) return stale(ctx);
      return answerTap(ctx, undefined, ctx.t.setup.trial.coming);
    }),
  );

  features.button(
    SETUP_MODE,
    inSetup(async (ctx, setup, choice) => {
      const moved = await chooseMode(app, ctx.actor, setup.id, choice === "back" ? null : choice);
      if (!moved || choice === "back") return open(ctx, moved);
      // The backlog comes as a new message, so that a second tap lands on no button that spends or publishes.
      await show(ctx, { body: ctx.t.setup.mode.chosen(ctx.t.voice.mode.names[choice]) });
      return open(ctx, moved, say);
    }),
  );
  features.button(
    BACKLOG,
    inSetup(async (ctx, setup, choice, seen) => {
      const { shop, setup: setBack, refused } = (await finishSetup(app, ctx.actor, setup.id, choice, seen)) ?? {};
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
      await cancelSetup(app, ctx.actor, setup.id);
      return show(ctx, { body: t.cancelled, buttons: keyboard([SHOPS.labelled(shops.toList)]) });
    }),
  );

  features.notice(SETUP_STEP, async (reader, { setupId }) => {
    const setup = await setupFor(app, reader.actor, setupId);
    return setup && setupScreen(app, reader, setup);
  });
  features.notice(TOKEN_ACCEPTED, async ({ t, member, actor }, { setupId }) => {
    const setup = await setupFor(app, actor, setupId);
    if (!setup) return undefined;
    const access = accessText(t, setup.marketplace, accessOf(setup), member.timeZone);
    return { body: lines([lines([FormattedString.b(t.tokens.accepted), access]), t.setup.readingReviews], "\n\n") };
  });
  features.notice(TRIAL_PART, async ({ t, actor }, { setupId, part }) =>
    trialPart(t, (await setupDetails(app, actor, setupId)).trial, part),
  );
  features.notice(TOKEN_REPLACED, async ({ t, member, actor }, { shopId, warnings }) => {
    const shop = await ownShop(app, actor, shopId, "manage");
    const access = accessText(t, shop.marketplace, accessOf({ ...shop, warnings }), member.timeZone);
    return {
      body: lines([FormattedString.b(t.tokens.replaced(shop.name)), access]),
      buttons: keyboard([SHOP.labelled(t.shops.settings, shop.id)]),
    };
  });
}
