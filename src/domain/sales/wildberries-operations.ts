import type { LineKind } from "./line.ts";

/** A wrong entry is reversed, and most often entered anew as a correction. All three rows have one `srid`. */
interface Operation {
  kind: LineKind;
  role: "entry" | "reversal" | "correction";
}

const OPERATIONS = new Map<string, Operation>([
  ["продажа", { kind: "sale", role: "entry" }],
  ["сторно продаж", { kind: "sale", role: "reversal" }],
  ["сторно продажи", { kind: "sale", role: "reversal" }],
  ["корректная продажа", { kind: "sale", role: "correction" }],
  ["возврат", { kind: "return", role: "entry" }],
  ["сторно возвратов", { kind: "return", role: "reversal" }],
  ["сторно возврата", { kind: "return", role: "reversal" }],
  ["корректный возврат", { kind: "return", role: "correction" }],
]);

const FEE =
  /логистик|доставк|хранени|при[её]мк|обработк|штраф|удержани|эквайринг|компенсаци|возмещени|оплата (брака|потер)|без движения/i;
/** Such as «Продажа с доставкой», which is no fee for delivery. */
const DEAL = /^\s*(сторно |корректн\S+ )?(продаж|возврат)/i;

/** What a row of the finance report does to a line, by its «Обоснование для оплаты». */
export const operationOf = (name: string) => OPERATIONS.get(name.trim().toLowerCase());

/** A fee or a compensation, which may name units and a price though nothing was sold. */
export const isFee = (name: string) => FEE.test(name) && !DEAL.test(name);
