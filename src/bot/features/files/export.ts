import { z } from "zod";
import { findMember, shopsFor } from "../../../app/access/rights.ts";
import type { App } from "../../../app/app.ts";
import {
  dueExport,
  dueExports,
  EXPORT_PERIODS,
  endExport,
  type HistoryExport,
  HistoryPart,
  requestExport,
  retryExport,
} from "../../../app/replies/history/export.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { toWorkbook } from "../../../tables/table-writer.ts";
import { day } from "../../../wording/dates.ts";
import type { Messages } from "../../../wording/messages.ts";
import { whole } from "../../../wording/numbers.ts";
import { historyTable } from "../../../wording/workbooks.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import { LABEL_ROOM } from "../../cards/shop-buttons.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, MOST_BUTTONS, ticked } from "../../screen.ts";
import { privateChatOf } from "../../store/chats.ts";
import { refuse, show } from "../../taps.ts";
import { messagesOf, sendWorkbook } from "./transfer.ts";

// A shop of 0 is all of the person's shops.
const SHOP = defineButton({ name: "exportShop", permission: "decide" }, wholeNumber);
const PERIOD = defineButton({ name: "export", permission: "decide" }, wholeNumber, z.enum(EXPORT_PERIODS));

const MOST_TRIES = 8;

/** The history of a person's shops as a workbook. */
export function exportFeature(app: App, features: Features): void {
  async function showChoice(ctx: BotContext, chosen: number): Promise<void> {
    const { history: t } = ctx.t;
    const shops = await shopsFor(app.db, ctx.person.id, "decide");
    if (chosen !== 0 && !shops.some(({ id }) => id === chosen)) return refuse(ctx);
    if (shops.length === 0) return show(ctx, { body: ctx.t.status.noShops });
    const choices = shops.length > 1 ? [{ id: 0, name: t.allShops }, ...shops.slice(0, MOST_BUTTONS)] : [];
    const periods = EXPORT_PERIODS.map((period) => PERIOD.labelled(t.periods[period], chosen, period));
    await show(ctx, {
      body: `${t.about}\n\n${choices.length > 0 ? t.chooseBoth : t.choosePeriod}`,
      buttons: keyboard(
        ...choices.map(({ id, name }) => [
          SHOP.labelled(ticked(id === chosen, oneLine(name, LABEL_ROOM.wholeRow)), id),
        ]),
        periods.slice(0, 2),
        periods.slice(2),
      ),
    });
  }

  features.command({ name: "export", permission: "decide", describe: (t) => t.history.command }, (ctx) =>
    showChoice(ctx, 0),
  );
  features.button(SHOP, showChoice);
  features.button(PERIOD, async (ctx, shopId, period) => {
    const outcome = await requestExport(app, ctx.member, shopId || null, period);
    if (outcome === "taken") return show(ctx, { body: ctx.t.history.preparing });
    await refuse(ctx, outcome === "busy" ? ctx.t.history.busy : undefined);
  });

  async function sendPart(request: HistoryExport, t: Messages): Promise<void> {
    const { personId, receivedFrom, receivedUntil, partsSent } = request;
    const member = await findMember(app.db, personId);
    if (!member) return;
    const part = new HistoryPart(app, request);
    const bytes = await toWorkbook(historyTable(t, part.rows(), member.timeZone));
    const chatId = await privateChatOf(app, personId);
    if (part.count === 0) await features.api.sendMessage(chatId, t.history.none);
    else {
      const from = receivedFrom && day(receivedFrom, member.timeZone);
      // The end itself is no part of the period.
      const until = day(new Date(receivedUntil.getTime() - 1), member.timeZone);
      const number = part.more || partsSent > 0 ? partsSent + 1 : undefined;
      const caption = [
        t.history.caption(from, until, whole(t, part.count), member.timeZone),
        number && t.history.part(number, part.more),
      ];
      const name = [t.history.file, from, until, number].filter(Boolean).join("-");
      await sendWorkbook(features, chatId, name, bytes, caption.filter(Boolean).join("\n"));
    }
    await part.recordSent();
  }

  features.work.push({
    queue: "export",
    concurrency: 1,
    due: () => dueExports(app),
    async run(id) {
      const request = await dueExport(app, id);
      if (!request) return;
      const t = await messagesOf(app, request.personId);
      try {
        await sendPart(request, t);
      } catch (err) {
        if (app.stopping.aborted) return;
        app.log.warn({ exportId: id, err }, "an export failed");
        if (request.tries < MOST_TRIES) return retryExport(app, request);
        await endExport(app, request);
        await features.api.sendMessage(await privateChatOf(app, request.personId), t.history.failed).catch(() => {});
      }
    },
  });
}
