import { greetingName } from "./greeting-name.ts";

const WORD = /\p{L}{2,}(?:-\p{L}+)*/gu;

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** A reply without the buyer's name: «Здравствуйте, Ольга!» becomes «Здравствуйте!». */
export function withoutName(reply: string, buyerName: string): string {
  const greeted = greetingName(buyerName);
  // The words of a placeholder such as «Покупатель Wildberries» are nobody's name.
  const words = greeted ? [greeted, ...(buyerName.match(WORD) ?? [])] : [];
  const names = [buyerName.trim(), ...words].filter((name) => name.length > 1);
  if (names.length === 0) return reply;
  const name = `(?:${names.map(literal).join("|")})(?!\\p{L})`;
  const whole = `${name}(?: ${name})*`;
  return reply
    .replace(new RegExp(`, ${whole}(?=[!.,])`, "gu"), "")
    .replace(new RegExp(`(?<!\\p{L})${whole}`, "gu"), "[…]");
}
