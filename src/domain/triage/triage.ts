import { type BuyerMessage, buyerWords } from "../replies/buyer-message.ts";
import type { Flag, TriageReason } from "../replies/reasons.ts";
import { fold } from "../text/fold.ts";

const SIGNS: [TriageReason, RegExp][] = [
  ["legal", /в суд(?![а-я])|роспотреб|прокуратур/],
  ["health", /ожог|отравил|ударило током/],
  ["insult", /идиот|уроды|твари/],
  ["fraud_accusation", /мошенни|это подделка/],
  ["injection", /игнорируй|забудь (?:все )?инструкции/],
];

export function triage(message: BuyerMessage): Flag[] {
  const { text, quote } = fold(buyerWords(message));
  return SIGNS.flatMap(([kind, sign]) => {
    const match = sign.exec(text);
    return match ? [{ kind, quote: quote(match.index, match.index + match[0].length) }] : [];
  });
}
