import { FormattedString } from "@grammyjs/parse-mode";
import type { InlineKeyboard } from "grammy";
import type { Backend } from "../../app/app.ts";
import { cardGaps, GAP_DAYS } from "../../app/knowledge/facts/card-gaps.ts";
import { complaintGaps } from "../../app/knowledge/learning/complaint-gaps.ts";
import type { CardText } from "../../domain/learning/card-text.ts";
import { may } from "../../domain/people.ts";
import type { Topic } from "../../domain/replies/classification.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import type { Messages } from "../../wording/messages.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { keyboard, lines, MESSAGE_LIMIT } from "../screen.ts";
import { say } from "../taps.ts";
import { addEntryButton } from "../views/knowledge-buttons.ts";

interface Gap {
  shop: string;
  product: string;
  topic?: Topic | null;
  times: number;
  example: string;
  forCard: CardText | undefined;
}

function gapText(t: Messages, { shop, product, topic, times, example, forCard }: Gap): FormattedString {
  return lines([
    FormattedString.b(
      [
        `${times}× ${oneLine(product, 60)}`,
        topic === null ? t.learning.gaps.various : topic && t.analyst.topics[topic],
        shop,
      ]
        .filter(Boolean)
        .join(" · "),
    ),
    FormattedString.i(oneLine(example, 120)),
    forCard && new FormattedString("📌 ").code(forCard.text),
    forCard?.proposed && t.learning.gaps.notAccepted,
  ]);
}

/** In as many messages as it takes, since a text for a card must not be cut. */
async function sayList(ctx: BotContext, title: string, gaps: readonly Gap[], buttons?: InlineKeyboard): Promise<void> {
  const { t } = ctx;
  const hints = [
    ...(gaps.some(({ forCard }) => forCard) ? [t.learning.gaps.howToCopy] : []),
    ...(gaps.some(({ topic }) => topic === null) ? [t.learning.gaps.noTopic] : []),
  ];
  let body = new FormattedString(title);
  for (const part of [...gaps.map((gap) => gapText(t, gap)), ...hints]) {
    const longer = lines([body, part], "\n\n");
    const fits = longer.text.length <= MESSAGE_LIMIT;
    if (!fits) await say(ctx, { body });
    body = fits ? longer : lines([part]);
  }
  await say(ctx, { body, buttons });
}

/** What the cards still fail to say, and the complaints that have no advice. */
export function gapsFeature(app: Backend, features: Features): void {
  features.command({ name: "gaps", permission: "see", describe: (t) => t.commands.gaps }, async (ctx) => {
    const { t, actor } = ctx;
    const [questions, complaints] = [await cardGaps(app, actor), await complaintGaps(app, actor)];
    await sayList(ctx, (questions.length > 0 ? t.gaps.title : t.gaps.none)(GAP_DAYS), questions);
    if (complaints.length === 0) return;
    const advising = complaints.map(({ shopId, productId, product, topic }) => {
      const about = [oneLine(product, 24), topic && t.analyst.topics[topic]].filter(Boolean).join(" · ");
      const preset = { shopId, kind: "advice", productId, topic: topic ?? undefined } as const;
      return may(ctx.member, "decide") && [addEntryButton(t.learning.gaps.addAdvice(about), preset)];
    });
    await sayList(ctx, t.learning.gaps.complaints(GAP_DAYS), complaints, keyboard(...advising));
  });
}
