import { chunk } from "es-toolkit";
import { z } from "zod";
import type { Backend } from "../../../app/app.ts";
import {
  currentRetention,
  RETENTION_CHOICES,
  retentionEffect,
  setRetention,
} from "../../../app/replies/history/retention.ts";
import { whole } from "../../../wording/numbers.ts";
import { defineButton, seenPart } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, ticked } from "../../screen.ts";
import { show, warnIfOutdated } from "../../taps.ts";

const DAYS = z.enum(RETENTION_CHOICES.map(String));
const OPEN = defineButton({ name: "keep", permission: "manage" });
const CHOOSE = defineButton({ name: "keepFor", permission: "manage" }, DAYS);
const CONFIRM = defineButton({ name: "keepYes", permission: "manage" }, DAYS, seenPart);

/** An owner's choice of how long buyers' texts are kept. */
export function retentionFeature(app: Backend, features: Features): void {
  async function showChoice(ctx: BotContext): Promise<void> {
    const { retention: t } = ctx.t;
    const current = await currentRetention(app, ctx.actor);
    const choices = DAYS.options.map((days) =>
      CHOOSE.labelled(ticked(Number(days) === current, t.days(Number(days))), days),
    );
    await show(ctx, { body: t.about(current), buttons: keyboard(...chunk(choices, 2)) });
  }

  async function keepFor(ctx: BotContext, days: string, seen: string): Promise<void> {
    await warnIfOutdated(ctx, await setRetention(app, ctx.actor, Number(days), seen));
    await showChoice(ctx);
  }

  features.command({ name: "retention", permission: "manage", describe: (t) => t.retention.command }, showChoice);
  features.button(OPEN, showChoice);
  features.button(CONFIRM, keepFor);
  features.button(CHOOSE, async (ctx, days) => {
    const { t } = ctx;
    const { expiring, seen } = await retentionEffect(app, ctx.actor, Number(days));
    if (expiring === 0) return keepFor(ctx, days, seen);
    await show(ctx, {
      body: t.retention.confirm(Number(days), whole(t, expiring)),
      buttons: keyboard([
        { ...CONFIRM.labelled(t.retention.delete, days, seen), style: "danger" },
        OPEN.labelled(t.buttons.back),
      ]),
    });
  });
}
