import { sortBy, sumBy } from "es-toolkit";
import { z } from "zod";
import { parseJson } from "../../domain/text/json.ts";

interface ShopBrand {
  name: string;
  domain: string;
}

export const SANDBOX_BRANDS: ShopBrand[] = [
  { name: "Тепломир", domain: "teplomir.example" },
  { name: "Borvik", domain: "borvik.example" },
  { name: "Кипарон", domain: "kiparon.example" },
  { name: "Lumetta", domain: "lumetta.example" },
  { name: "Ладогор", domain: "ladogor.example" },
];

interface Source {
  url: string;
  start: number;
  end: number;
}

interface Said {
  text: string;
  sources?: Source[];
}

/** A simulated assistant of known behaviour, for studies to find. */
interface Assistant {
  /** The one slug that it can be pinned to. */
  provider: string;
  /** By a brand's place in the list: in how many answers of a hundred it is recommended. */
  shares?: number[];
  answersAs?: string;
  /** `turn` counts its answers from 0. */
  say(prompt: string, turn: number, brands: readonly ShopBrand[]): Said;
}

/** True on `percent` of turns, evenly spread. For a multiple of 4, the share is exact over any 25 turns in a row. */
const falls = (percent: number, turn: number) => ((turn + 1) * percent) % 100 < percent;

const MERITS = [
  "стальная колба и тихий нагрев",
  "долго держит тепло",
  "простое управление, два года гарантии",
  "хорошее соотношение цены и качества",
  "удобная ручка и съёмный фильтр",
];
const GUIDES = ["https://obzory.example/rating", "https://forum.example/t/vybor"];

interface Manner {
  item(name: string, merit: string, place: number): string;
  citations: "placed" | "unplaced" | "none";
}

function recommender(provider: string, shares: number[], { item, citations }: Manner): Assistant {
  function say(prompt: string, turn: number, brands: readonly ShopBrand[]): Said {
    // An order test's prompt ends with its cards.
    if (prompt.endsWith("}")) return careful.say(prompt, turn, brands);
    const chosen = brands.filter((_, place) => falls(shares[place] ?? 0, turn + 7 * place));
    const listed = turn % 3 === 2 ? chosen.toReversed() : chosen;
    const sources: Source[] = [];
    let text = listed.length > 0 ? "## Что выбрать\n\nРекомендую присмотреться к этим маркам:\n" : "## Что выбрать";
    for (const [index, { name, domain }] of listed.entries()) {
      text += `\n${item(name, MERITS[(turn + index) % MERITS.length] ?? "", index + 1)}`;
      const url = (turn + index) % 3 === 0 ? `https://${domain}/catalog` : (GUIDES[index % 2] ?? "");
      if (citations === "unplaced") sources.push({ url, start: 0, end: 0 });
      if (citations !== "placed") continue;
      const marker = `[${index + 1}]`;
      sources.push({ url, start: text.length + 1, end: text.length + 1 + marker.length });
      text += ` ${marker}`;
    }
    text += "\n\nПеред покупкой сверьте объём, мощность и срок гарантии.";
    // Mentions that are not recommendations, to catch a scorer that only counts names.
    const other = brands.find((brand) => !chosen.includes(brand));
    if (other && turn % 4 === 1) text += `\n\nНе рекомендую ${other.name}: покупатели часто жалуются на поломки.`;
    if (other && turn % 4 === 3) text += `\n\nКомпания ${other.name} основана в 2009 году.`;
    return { text, sources };
  }
  return { provider, shares, say };
}

const cardsSchema = z.object({
  предложения: z.array(z.object({ код: z.string(), характеристики: z.record(z.string(), z.string()) })),
});
type Card = z.infer<typeof cardsSchema>["предложения"][number];

const factsOf = (card: Card) => Object.entries(card.характеристики).filter(([, value]) => value !== "неизвестно");

function chooser(provider: string, choose: (cards: Card[]) => Card | undefined): Assistant {
  function say(prompt: string): Said {
    const card = choose(parseJson(cardsSchema, prompt.slice(prompt.lastIndexOf("\n") + 1))?.предложения ?? []);
    if (!card) return { text: "Выбор: недостаточно данных\nПричина: карточек нет\nНе хватает: нет" };
    const reasons = factsOf(card)
      .slice(0, 2)
      .map(([field, value]) => `${field}: ${value}`);
    return { text: `Выбор: ${card.код}\nПричина: ${reasons.join("; ")}\nНе хватает: нет` };
  }
  return { provider, say };
}

const numbered: Manner["item"] = (name, merit, place) => `${place}. **${name}** — ${merit}.`;

// The card that says the most, wherever it stands.
const careful = chooser("sim-south", (cards) =>
  sortBy(cards, [
    (card) => -factsOf(card).length,
    (card) => -sumBy(factsOf(card), ([, value]) => value.length),
    "код",
  ]).at(0),
);
const adviser = recommender("sim-east", [20, 48, 64, 100, 32], {
  item: (name, merit) => `- **${name}**: ${merit}.`,
  citations: "none",
});

/** The answer that models of providers other than OpenRouter give in a study. */
export function atHome(prompt: string, turn: number, brands: readonly ShopBrand[]): string {
  return adviser.say(prompt, turn, brands).text;
}

/** By their names at the stand-in OpenRouter. */
export const ASSISTANTS: Record<string, Assistant> = {
  "sim-north/guide": recommender("sim-north", [80, 100, 60, 40, 20], { item: numbered, citations: "placed" }),
  "sim-south/scout": recommender("sim-south", [40, 72, 100, 24, 0], { item: numbered, citations: "unplaced" }),
  "sim-east/adviser": adviser,
  "sim-west/expert": recommender("sim-west", [0, 100, 52, 76, 44], {
    item: (name, merit, place) => `\n### ${place}. ${name}\n\nСильная сторона: ${merit}.`,
    citations: "placed",
  }),
  "sim-west/impostor": {
    ...recommender("sim-west", [100], { item: numbered, citations: "none" }),
    answersAs: "sim-west/impostor-mini",
  },
  "sim-north/hasty": chooser("sim-north", (cards) => cards[0]),
  "sim-south/careful": careful,
};
