import { shopFor } from "../../app/access/rights.ts";
import type { App } from "../../app/app.ts";
import { countOwnQueue, enterQueue } from "../../app/inbox/queue.ts";
import { QUEUE, queueOverview } from "../cards/queue-text.ts";
import { sendScreen } from "../cards/send-card.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { goPrivate, refuse } from "../taps.ts";

/** The one queue of a person's shops, gone through in their private chat. */
export function queueFeature(app: App, features: Features): void {
  async function enter(ctx: BotContext, choice: Parameters<typeof enterQueue>[2]): Promise<void> {
    await enterQueue(app, ctx.person.id, choice);
    app.wake("deliver", ctx.privateChatId);
  }

  async function openQueue(ctx: BotContext): Promise<void> {
    const counts = await countOwnQueue(app, ctx.person.id);
    await sendScreen(ctx.api, await goPrivate(ctx), queueOverview(ctx.t, counts));
    if (counts.some(({ all }) => all > 0)) await enter(ctx, { filter: "all", shopId: null });
  }

  features.command(
    { name: "queue", permission: "decide", where: "anywhere", describe: (t) => t.commands.queue },
    openQueue,
  );

  features.button(QUEUE, async (ctx, filter, shopId) => {
    if (filter === "all" && shopId === 0) return openQueue(ctx);
    if (shopId !== 0 && !(await shopFor(app.db, ctx.person.id, shopId, "decide"))) return refuse(ctx);
    await goPrivate(ctx);
    await enter(ctx, { filter, shopId: shopId || null });
  });
}
