import { FormattedString } from "@grammyjs/parse-mode";
import type { Backend } from "../../app/app.ts";
import { cardGaps, GAP_DAYS } from "../../app/knowledge/facts/card-gaps.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import type { Features } from "../features.ts";
import { lines } from "../screen.ts";
import { say } from "../taps.ts";

/** What the cards still fail to say. */
export function gapsFeature(app: Backend, features: Features): void {
  features.command({ name: "gaps", permission: "see", describe: (t) => t.commands.gaps }, async (ctx) => {
    const { gaps: t } = ctx.t;
    const entries = (await cardGaps(app, ctx.actor)).map(({ shop, product, question, times, answer }) =>
      lines([
        FormattedString.b(`${times}× ${oneLine(product, 60)} · ${shop}`),
        FormattedString.i(oneLine(question, 120)),
        answer ? `📌 ${oneLine(answer, 120)}` : undefined,
      ]),
    );
    await say(ctx, { body: lines([(entries.length > 0 ? t.title : t.none)(GAP_DAYS), ...entries], "\n\n") });
  });
}
