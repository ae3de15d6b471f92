import { z } from "zod";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { setChatAutoLimit } from "../../../app/chats/automatic.ts";
import { CHAT_AUTO_LIMITS } from "../../../domain/chats/thread.ts";
import type { Messages } from "../../../wording/messages.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { Features } from "../../features.ts";
import { keyboard, type Screen, ticked } from "../../screen.ts";
import { show } from "../../taps.ts";
import { inShop, MODE, owners, page } from "./frame.ts";

export const CHAT_LIMIT = defineButton(owners("chatLimit"), wholeNumber);
const SET_LIMIT = defineButton(owners("chatLimitSet"), wholeNumber, wholeNumber.pipe(z.literal(CHAT_AUTO_LIMITS)));

function limitScreen(t: Messages, shop: Shop): Screen {
  const { auto } = t.caseCard;
  return {
    body: page(auto.title, shop, auto.about),
    buttons: keyboard(
      ...CHAT_AUTO_LIMITS.map((limit) => [
        SET_LIMIT.labelled(ticked(limit === shop.chatAutoLimit, auto.choice(limit)), shop.id, limit),
      ]),
      [MODE.labelled(t.buttons.back, shop.id)],
    ),
  };
}

/** How many answers may go out in a row in one chat with no person. */
export function chatLimitFeature(app: Backend, features: Features): void {
  features.button(
    CHAT_LIMIT,
    inShop(app, (ctx, shop) => show(ctx, limitScreen(ctx.t, shop))),
  );
  features.button(
    SET_LIMIT,
    inShop(app, async (ctx, shop, chatAutoLimit) => {
      await setChatAutoLimit(app, ctx.actor, shop.id, chatAutoLimit);
      await show(ctx, limitScreen(ctx.t, { ...shop, chatAutoLimit }));
    }),
  );
}
