// Sets the values in a buyer's question against the card's ranges, ceilings, floors and lists.
import { phrases } from "../text/phrases.ts";
import { type Passage, spanOf } from "../text/sentences.ts";
import { type Figure, favours, figuresOf, MOST_FIGURES, qualifiersIn } from "./characteristics.ts";
import { hasRelated, type Source } from "./source.ts";

/** What the card allows of one characteristic. A list has several figures, and any of them will do. */
interface Limit {
  figure: Figure;
  admits(values: number[]): boolean;
}

export interface Comparison {
  wanted: Figure;
  limits: Limit[];
  place: "inside" | "outside" | "unclear";
}

const CEILING =
  /(?:^|[^а-я])(?:до|не (?:более|больше|выше|дольше|превыша\p{L}+)|максимум|макс\.?) (?:[-−–+]|минус |плюс )?$/u;
const FLOOR = /(?:^|[^а-я])(?:от|с|со|не (?:менее|меньше|ниже|младше)|минимум|старше) (?:[-−–+]|минус |плюс )?$/u;
const AND_ABOVE = /^(?:\+| (?:и|или) (?:выше|новее|старше|более|больше))/;
const GREATEST = phrases("максимальн*|предельн*|нагрузка|выдерж*|грузоподъемн*|стирка|стирать");
const LEAST = phrases("минимальн*");
const SIZE = phrases("размер*|=р|носить");
const CHILD = phrases("=сыну|=дочке|=дочери|=ребенку|=внуку|=внучке");
const YEARS_AND_MONTHS = phrases("год|=лет|годик ~ месяц|мес");
const PHONE = phrases("айфон*|iphone");
/** A month and longer is an age or a term, and anything shorter is a running time. */
const MONTH = 2_592_000;

function boundsOf({ values, shape, label, quantities }: Figure, text: string): [number, number] | undefined {
  if (shape !== "single") return shape === "range" ? [Math.min(...values), Math.max(...values)] : undefined;
  const { start, end } = spanOf(quantities[0]?.words ?? []);
  const [value = 0, before] = [values[0], text.slice(Math.max(0, start - 24), start)];
  if (FLOOR.test(before) || AND_ABOVE.test(text.slice(end, end + 14)) || LEAST.occursIn(label))
    return [value, Infinity];
  if (!CEILING.test(before) && !GREATEST.occursIn(label)) return undefined;
  // With a negative value, «до» gives a lower bound: «до −25» means −25 or warmer.
  return value < 0 ? [value, Infinity] : [-Infinity, value];
}

function limitsOf(card: Passage): Limit[] {
  return figuresOf(card).flatMap((figure) => {
    const { list } = figure;
    if (figure !== list[0] || (list.length === 1 && !boundsOf(figure, card.text))) return [];
    const ascending = (values: number[]) => String(values.toSorted((a, b) => a - b));
    const admits = (values: number[]) =>
      list.some((each) => {
        const bounds = list.length === 1 || each.shape === "range" ? boundsOf(each, card.text) : undefined;
        return bounds
          ? values.every((value) => value >= bounds[0] && value <= bounds[1])
          : ascending(each.values) === ascending(values);
      });
    return [{ figure, admits }];
  });
}

const familyOf = ({ unit }: Figure) =>
  unit && `${unit.dimension} ${unit.names.includes("дюйм") || (unit.dimension === "time" && unit.scale >= MONTH)}`;

function isAbout(wanted: Figure, figure: Figure): boolean {
  const [value = 0, limit = 0] = [wanted.values[0], figure.values[0]];
  const sides = ({ shape, values }: Figure) => (shape === "sides" ? values.length : 0);
  if (sides(wanted) + sides(figure) > 0) return sides(wanted) === sides(figure);
  // Sub-zero limits apply only to sub-zero values, and vice versa. «Айфон 11» is a model, not a version.
  if ((figure.shape === "single" && value < 0 !== limit < 0) || PHONE.occursIn(wanted.label)) return false;
  // The months of «год и два месяца» are only a part of the age.
  if (wanted.unit?.scale === MONTH && YEARS_AND_MONTHS.occursIn(wanted.sentence.words)) return false;
  const measures = wanted.measures.filter((each) => !["работа", "нагрузка", "вес"].includes(each));
  const isShared =
    qualifiersIn(wanted.label).some((word) => hasRelated(figure.label, word)) ||
    wanted.measures.some((each) => figure.measures.includes(each));
  if (wanted.unit) return familyOf(wanted) === familyOf(figure) && (isShared || measures.length === 0);
  if (CHILD.occursIn(wanted.label) && value < 18) return figure.unit?.names.includes("год") ?? false;
  const isNear = figure.quantities.some((each) => Math.abs(each.value - value) <= each.value / 2);
  const isSize = !figure.unit && SIZE.occursIn(figure.label) && measures.length === 0;
  return isShared || (isSize && (SIZE.occursIn(wanted.label) || (isNear && qualifiersIn(wanted.label).length === 0)));
}

/** The buyer's values that the card has a limit for. Of several limits, the question's words choose. */
export function comparisons(buyer: Source, card: Source): Comparison[] {
  return figuresOf(buyer.passage())
    .slice(0, MOST_FIGURES)
    .flatMap((wanted) => {
      const alike = limitsOf(card.passage()).filter(({ figure }) => isAbout(wanted, figure));
      const { words } = wanted.sentence;
      const isOutranked = (one: Figure) =>
        alike.some(({ figure }) => favours(words, figure, one) && !favours(words, one, figure));
      const limits = alike.length > MOST_FIGURES ? alike : alike.filter(({ figure }) => !isOutranked(figure));
      const admitted = ({ figure, admits }: Limit) =>
        admits(
          wanted.unit && figure.unit
            ? wanted.values
            : wanted.quantities.map(({ value }) => value * (figure.unit?.scale ?? 1)),
        );
      const place = alike.every(admitted) ? "inside" : limits.some(admitted) ? "unclear" : "outside";
      return limits.length > 0 ? [{ wanted, limits, place }] : [];
    });
}
