import type { Backend } from "../../../app/app.ts";
import { settlePreview } from "../../../app/knowledge/voice/shop-texts.ts";
import type { WordingChange } from "../../../domain/voice/voice.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { refuse } from "../../taps.ts";
import { brandScreen } from "./brands.ts";
import { inShop, SETTLE, showChanged } from "./frame.ts";
import { templateScreen } from "./templates.ts";
import { textScreen } from "./texts.ts";

function screenOf(app: Backend, ctx: BotContext, change: WordingChange) {
  if (change.setting === "brandSignature") return brandScreen(ctx.t, change.brand);
  return change.setting === "templates" ? templateScreen(app, ctx, change.stars) : textScreen(ctx.t, change.setting);
}

/** The tap that saves a typed wording, or drops it. */
export function previewsFeature(app: Backend, features: Features): void {
  features.button(
    SETTLE,
    inShop(app, async (ctx, shop, previewId, choice, seen) => {
      const { t } = ctx;
      const settled = await settlePreview(app, ctx.actor, shop.id, previewId, choice === "save", seen);
      if (!settled) return refuse(ctx, t.refusals.stale_button);
      const { change, changed } = settled;
      const draw = screenOf(app, ctx, change);
      return showChanged(ctx, changed, draw, choice === "save" ? t.voice.saved : t.inputRequests.cancelled);
    }),
  );
}
