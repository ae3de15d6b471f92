import type { Backend } from "../../app/app.ts";
import { countOwnQueue, enterQueue } from "../../app/inbox/queue.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { goPrivate } from "../taps.ts";
import { QUEUE, queueOverview } from "../views/queue-text.ts";
import { sendScreen } from "../views/send-draft-card.ts";

/** The one queue of a person's shops, gone through in their private chat. */
export function queueFeature(app: Backend, features: Features): void {
  async function enter(ctx: BotContext, choice: Parameters<typeof enterQueue>[2]): Promise<void> {
    await enterQueue(app, ctx.actor, choice);
    app.wake("deliver", ctx.privateChatId);
  }

  async function openQueue(ctx: BotContext): Promise<void> {
    const counts = await countOwnQueue(app, ctx.actor);
    await sendScreen(ctx.api, await goPrivate(ctx), await queueOverview(app, ctx.t, ctx.member.id, counts));
    if (counts.some(({ all }) => all > 0)) await enter(ctx, { filter: "all", shopId: null });
  }

  features.command(
    { name: "queue", permission: "decide", where: "anywhere", describe: (t) => t.commands.queue },
    openQueue,
  );

  features.button(QUEUE, async (ctx, filter, shopId) => {
    if (filter === "all" && shopId === 0) return openQueue(ctx);
    await enter(ctx, { filter, shopId: shopId || null });
    await goPrivate(ctx);
  });
}
