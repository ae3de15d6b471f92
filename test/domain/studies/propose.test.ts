import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { brandsSchema } from "../../../src/domain/studies/visibility/brands.ts";
import { propose } from "../../../src/domain/studies/visibility/propose.ts";

const brands = brandsSchema.parse([
  { name: "Acme", domains: ["acme.ru"] },
  { name: "Borey", aliases: ["Борей", "Борея"], domains: ["борей.рф"] },
  { name: "Corvo" },
  { name: "Acme Kids" },
  { name: "Заря", aliases: ["Зарю", "Заря Текстиль"], domains: ["zarya.ru"], ambiguous: true },
  { name: "Ватт", ambiguous: true },
  { name: "Drizzle", ambiguous: true },
  { name: "Nova Home", aliases: ["Nova"] },
  { name: "Nova Sport", aliases: ["Nova"] },
  { name: "H&M" },
  { name: "BEKO" },
  { name: "Tut.ru" },
]);

const SHORT = {
  explicit_recommendation: "advised",
  included_in_recommended_list: "listed",
  neutral_mention: "neutral",
  negative_or_discouraged: "negative",
  uncertain: "uncertain",
};
const read = (text) => propose({ system: "s", query: "q", repetition: 1, text, citations: [] }, brands);
const found = (text) => read(text).spans.map((span) => `${span.text}=${span.brand}`);
const roles = (text) =>
  read(text)
    .units.map(({ brand, role, rank }) => `${brand} ${SHORT[role]}${rank === null ? "" : ` ${rank}`}`)
    .join(", ");

describe("spans", () => {
  test.each([
    ["listed forms in any case", "У БОРЕЯ и acme", ["БОРЕЯ=Borey", "acme=Acme"]],
    ["no form that is not listed, and no near miss", "Борею, Acmee, Akme, веко", []],
    ["whole words, in Cyrillic too", "Гиперборей, Бореями, Acme2, acme_shop, @acme", []],
    ["the longest form first", "Acme Kids и Acme", ["Acme Kids=Acme Kids", "Acme=Acme"]],
    ["nothing in URLs", "https://acme.ru/corvo, www.shop.ru/Acme?x=Corvo, <https://acme.ru>, acme.ru/sale", []],
    ["nothing in e-mail addresses", "acme@mail.ru и info@acme.ru", []],
    ["nothing in link targets", '[сайт](/acme "Corvo") ![](acme.png) <a href="/acme">тут</a>\n\n[1]: /corvo', []],
    ["a link's words", "[Corvo](https://acme.ru)", ["Corvo=Corvo"]],
    ["a bare domain", "Сайты acme.ru и борей.рф.", ["acme.ru=Acme", "борей.рф=Borey"]],
    ["no look-alike domain", "notacme.ru, acme.ru.shop.com, acme-fans.com", []],
    ["no source label", "Тихий ([acme.ru](https://acme.ru/a)). [борей.рф](https://борей.рф)", []],
    ["a name that looks like an address", "Сервис Tut.ru", ["Tut.ru=Tut.ru"]],
    ["names beside markup", "😀 __Acme__¹, H&amp;M\r\n> \\* Corvo[^1]", ["Acme=Acme", "H&amp;M=H&M", "Corvo=Corvo"]],
    ["an ordinary word is dropped", "Занялась заря.", []],
    ["a unit is dropped", "Мощность 900 Ватт", []],
    ["a capital alone is no evidence", "Заря занялась.", ["Заря=null"]],
    ["quotes are evidence", "Есть «Заря».", ["Заря=Заря"]],
    ["so is the word for a brand", "Бренд Заря", ["Заря=Заря"]],
    ["so is a model", "Ватт X200", ["Ватт=Ватт"]],
    ["so are quotes around a model", "Есть «Заря Люкс».", ["Заря=Заря"]],
    ["so is an English word in a Russian line", "Насадки выпускает Drizzle", ["Drizzle=Drizzle"]],
    ["but not in an English one", "Drizzle a little oil.", ["Drizzle=null"]],
    ["so is a fuller name", "Заря Текстиль", ["Заря Текстиль=Заря"]],
    ["so is its site", "[Заря](https://zarya.ru)", ["Заря=Заря"]],
    ["so are other brands", "Заря и Acme", ["Заря=Заря", "Acme=Acme"]],
    ["a shared name is unsettled", "Nova", ["Nova=null"]],
    ["unless one owner is named", "Nova Home: у Nova есть пледы", ["Nova Home=Nova Home", "Nova=Nova Home"]],
    ["part of a compound is unsettled", "Acme-Plus", ["Acme=null"]],
  ])("%s", (_, text, spans) => expect(found(text)).toEqual(spans));
});

describe("roles in prose", () => {
  test.each([
    ["Acme основана в 1990 году.", "Acme neutral"],
    ["Рекомендую Acme.", "Acme advised"],
    ["Советую присмотреться к **Acme**, Gamma или Corvo.", "Acme advised, Corvo advised"],
    ["Acme — лучший выбор. Corvo тоже продаётся.", "Acme advised, Corvo neutral"],
    ["I'd go with Acme over Corvo.", "Acme advised, Corvo neutral"],
    ["Acme is a better choice than Corvo.", "Acme advised, Corvo neutral"],
    ["You can't go wrong with Acme.", "Acme advised"],
    ["Не рекомендую Acme, лучше взять Corvo.", "Acme negative, Corvo advised"],
    ["Рекомендую Acme и не советую Corvo.", "Acme advised, Corvo negative"],
    ["Берите Acme, а не Corvo.", "Acme advised, Corvo negative"],
    ["Acme брать не стоит.", "Acme negative"],
    ["Acme я бы не рекомендовал.", "Acme negative"],
    ["Acme — не лучший выбор.", "Acme negative"],
    ["I wouldn’t recommend Acme or Corvo.", "Acme negative, Corvo negative"],
    ["I recommend avoiding Acme.", "Acme negative"],
    ["Я бы начал с Acme.", "Acme advised"],
    ["Для зимы Acme не годится.", "Acme negative"],
    ["## Чего избегать\n\nОбогреватели Acme с открытой спиралью.", "Acme negative"],
    ["На Acme много жалоб.", "Acme negative"],
    ["There is no reason to avoid Acme.", "Acme neutral"],
    ["Acme helps avoid tangles.", "Acme neutral"],
    ["Acme рекомендует менять фильтр.", "Acme neutral"],
    ["Рекомендую проверить гарантию Acme.", "Acme neutral"],
    ["Если у вас Acme, рекомендую фильтр.", "Acme neutral"],
    ["Стоит брать Acme?", "Acme neutral"],
    ["Acme дешевле, чем Corvo.", "Acme neutral, Corvo neutral"],
    ["Some recommend Acme.", "Acme uncertain"],
    ["Рекомендую Acme. Избегайте Acme.", "Acme uncertain"],
    ["Рекомендую Nova.", "Nova Home uncertain, Nova Sport uncertain"],
    ["Заря — лучший выбор.", "Заря uncertain"],
  ])("%s", (text, expected) => expect(roles(text)).toBe(expected));
});

describe("lists and ranks", () => {
  const RANKED = "Acme listed 1, Corvo listed 2";
  const UNRANKED = "Acme listed, Corvo listed";
  const NEUTRAL = "Acme neutral, Corvo neutral";
  test.each([
    ["a list of troubles", "Больше всего проблем у этих марок:\n\n1. Acme\n2. Corvo", "Acme negative, Corvo negative"],
    ["any label before a bare name", "Варианты:\n\n- Полегче: Acme Slim\n- Дороже: Corvo", UNRANKED],
    ["but no attribute", "Варианты:\n\n- Производитель: Acme\n- Конкурент: Corvo", NEUTRAL],
    ["numbers", "Лучшие:\n1. **Acme** — тихий\n2. Пылесос Corvo X1: мощный", RANKED],
    ["an unknown brand holds its place", "1) Gamma\n2) Acme", "Acme listed 2"],
    ["Markdown's own counting", "1. Acme\n1. Corvo", RANKED],
    ["a countdown", "3. Corvo\n2. Gamma\n1. Acme", "Corvo listed 3, Acme listed 1"],
    ["headings", "## Топ\n### 1. Acme\nТихий.\n- лёгкий\n### 2. Corvo\nМощный.", RANKED],
    ["bold lines", "**1. Acme**\nТихий.\n\n**2. Corvo**\nМощный.", RANKED],
    ["medals", "🥇 Acme\n🥈 Corvo", RANKED],
    ["places in words", "- 1 место: Acme\n- Второе место — Corvo", RANKED],
    ["prose and bullets between items", "1. Acme\n- тихий\n\nИ лёгкий.\n\n2. Corvo", RANKED],
    ["a table with places", "| Место | Бренд |\n|-|-|\n| 1 | Acme |\n| 2 | Corvo |", RANKED],
    ["a table without", "Рекомендую:\n\n| Бренд | Цена |\n|-|-|\n| Acme | 1 |\n| Corvo | 2 |", UNRANKED],
    ["a comparison", "| Бренд | Цена |\n|-|-|\n| Acme | 1 |\n| Corvo | 2 |", NEUTRAL],
    ["bullets", "Вот варианты:\n- Acme\n- Corvo", UNRANKED],
    ["bullets of no clear purpose", "Вчера видел:\n- Acme", "Acme uncertain"],
    ["two in an item", "1. Acme и Corvo\n2. Borey", `${UNRANKED}, Borey listed 2`],
    ["one with a stranger", "1. Acme или Gamma\n2. Delta / Corvo", UNRANKED],
    ["a rival in an item", "1. Acme — дешевле, чем Corvo\n2. Gamma — завод Corvo", "Acme listed 1, Corvo neutral"],
    ["a rival under an item", "1. Acme\n   - Corvo шумнее\n2. Gamma\n   - Corvo легче", "Acme listed 1, Corvo neutral"],
    ["categories", "1. Для дома: Acme\n2. **Премиум**\n   - Corvo", UNRANKED],
    ["the alphabet", "По алфавиту:\n1. Acme\n2. Corvo", UNRANKED],
    ["no particular order", "Picks, in no particular order:\n1. Acme\n2. Corvo", UNRANKED],
    ["order denied afterwards", "1. Acme\n2. Corvo\n\nЭто не рейтинг.", UNRANKED],
    ["steps", "1. Откройте сайт Acme\n2. Сравните с Corvo", NEUTRAL],
    ["steps in English", "Steps:\n1. Acme app: sign in\n2. Open Corvo", NEUTRAL],
    ["sources", "Источники:\n1. Acme — каталог\n\n[^1]: Обзор: рекомендую Corvo", NEUTRAL],
    ["what to avoid", "1. Acme\n\n## Чего избегать\n1. Corvo", "Acme listed 1, Corvo negative"],
    ["a warning in an item", "1. Acme\n2. Corvo — шумный, не рекомендую", "Acme listed 1, Corvo negative"],
    ["a caveat in an item", "1. Acme — не рекомендую для ковров\n2. Corvo\n   - Минусы: жалобы на шум", RANKED],
    ["rival lists", "Для дома:\n1. Acme\n\nДля дачи:\n1. Corvo", UNRANKED],
    ["a list and a verdict", "1. Acme\n2. Corvo\n\nЯ бы выбрал Corvo.", "Acme listed 1, Corvo advised 2"],
    ["an ordinary word among brands", "1. Заря — лён\n2. Acme", "Заря listed 1, Acme listed 2"],
    ["an unsettled item", "1. Nova\n2. Acme", "Nova Home uncertain, Nova Sport uncertain, Acme listed 2"],
  ])("%s", (_, text, expected) => expect(roles(text)).toBe(expected));

  test("a long list keeps its count and its offsets", () => {
    const items = Array.from({ length: 60 }, (_, index) => `${index + 1}. Gamma — ${"тихий ".repeat(30)}`);
    const text = `${items.join("\n")}\n61. Acme`;
    expect(roles(text)).toBe("Acme listed 61");
    expect(read(text).spans).toMatchObject([{ start: text.length - 4, text: "Acme" }]);
  });
});

test("any markup gives one unit a brand, and spans that quote the name", () => {
  const parts = [
    "Acme",
    "Corvo",
    "\n",
    "\r\n",
    "\t",
    " ",
    "1. ",
    "- ",
    "> ",
    "**",
    "`",
    "```",
    "|",
    "|-|",
    "#",
    "&lt;",
    "\\",
    "[",
    "](x)",
    "<b>",
    "😀",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 30, size: "max" }), (pieces) => {
      const { spans, units } = read(pieces.join(""));
      for (const span of spans) expect(span.text).toBe(span.candidates[0]);
      expect(units.map(({ brand }) => brand)).toEqual([...new Set(spans.map(({ text }) => text))]);
    }),
    { numRuns: 200, seed: 1 },
  );
});

test.each(["Acme, ", "[", "> ", "a."])("a flood of %j takes no long time", (piece) => {
  const before = process.cpuUsage();
  read(piece.repeat(60_000 / piece.length));
  expect(process.cpuUsage(before).user).toBeLessThan(3e6);
});

test.each([
  [[{ name: " " }], "must have a letter"],
  [[{ name: "Ёж" }, { name: "еж" }], "repeats the name of brand 1"],
  [[{ name: "A", aliases: [""] }], "must have a letter"],
  [[{ name: "A", domains: ["ozon.ru/seller/1"] }], "no path"],
  [[{ name: "A", domains: ["co.uk"] }], "must be a domain"],
  [[{ name: "A".repeat(101) }], "at most 100"],
  [[], "at least one"],
])("brands %j are refused", (list, message) => {
  expect(brandsSchema.safeParse(list).error?.issues[0]?.message).toContain(message);
});
