import { range } from "es-toolkit";
import { expect, test } from "vitest";
import { brandsSchema } from "../../../src/domain/studies/visibility/brands.ts";
import { visibilityFigures } from "../../../src/domain/studies/visibility/figures.ts";

const brands = brandsSchema.parse([
  { name: "A", domains: ["acme.ru"] },
  { name: "B", domains: ["https://www.ozon.ru/", "b.shops.com"] },
  ...["C", "D", "E"].map((name) => ({ name })),
]);
const LISTED = "included_in_recommended_list";

/** `ranks` are the recommended brands, and `roles` any others. */
function figuresOf(...rows) {
  const answers = rows.map((row, repetition) => ({
    system: "s",
    query: "q",
    repetition,
    text: "…",
    citations: [],
    ...row,
  }));
  const units = answers.flatMap(({ system, query, repetition, ranks = {}, roles = {} }) => [
    ...Object.entries(ranks).map(([brand, rank]) => ({ system, query, repetition, brand, role: LISTED, rank })),
    ...Object.entries(roles).map(([brand, role]) => ({ system, query, repetition, brand, role, rank: 1 })),
  ]);
  return visibilityFigures(answers, units, brands);
}
const cite = (url, start = 0, end = 0) => ({ url, start, end });
const share = (count, of) => ({ count, of });

test("shares are of all answers, and only the first two roles count, whatever rank the others carry", () => {
  const { by_brand, by_system, by_query } = figuresOf(
    { roles: { A: "explicit_recommendation" } },
    { ranks: { A: 4 } },
    { ranks: { A: null }, query: "other" },
    ...["neutral_mention", "negative_or_discouraged", "uncertain"].map((A) => ({ roles: { A }, system: "t" })),
    {},
  );
  expect(by_brand[0]).toEqual({
    brand: "A",
    recommended: share(3, 7),
    first: share(1, 7),
    top3: share(1, 7),
    mean_rank: { sum: 5, count: 2 },
    mentioned: share(5, 7),
    uncertain: share(1, 7),
  });
  expect(by_system.slice(0, 2).map((row) => [row.system, row.recommended])).toEqual([
    ["s", share(3, 4)],
    ["t", share(0, 3)],
  ]);
  expect(by_query[0]).toMatchObject({ query: "other", recommended: share(1, 1), mean_rank: { sum: 0, count: 0 } });
});

test("a correction replaces its unit, and units of answers that are left out count for nothing", () => {
  const answer = { system: "s", query: "q", repetition: 1, text: "A", citations: [] };
  const unit = { ...answer, brand: "A", role: LISTED, rank: 1 };
  const units = [unit, { ...unit, role: "neutral_mention" }, { ...unit, repetition: 2 }];
  expect(visibilityFigures([answer], units, brands).by_brand[0].recommended).toEqual(share(0, 1));
});

test.each([
  ["three of five shared, two of them on top", { A: 1, B: 2, C: 3, D: 4 }, { A: 1, B: 2, E: 3, C: 4 }, 0.6, 2 / 3],
  ["two empty sets", {}, {}, 1, 0],
  ["one shared brand is still over three", { A: 1 }, { A: 2 }, 1, 1 / 3],
  ["no ranks, no top three", { A: null, B: null }, { A: null, B: null }, 1, 0],
])("stability: %s", (_, one, other, jaccard, top3) => {
  expect(figuresOf({ ranks: one }, { ranks: other }).stability).toEqual({ jaccard, top3, pairs: 1, cells: 1 });
});

test("stability is averaged within a cell first, and is null with no pairs", () => {
  const same = range(3).map(() => ({ ranks: { A: 1 } }));
  const apart = [{ A: 1 }, { B: 1 }].map((ranks) => ({ ranks, system: "t" }));
  expect(figuresOf(...same, ...apart, { query: "once" }).stability).toMatchObject({ jaccard: 0.5, pairs: 4, cells: 2 });
  expect(figuresOf({}).stability).toEqual({ jaccard: null, top3: null, pairs: 0, cells: 0 });
});

test("domains' shares use answer-domain pairs of registrable domains", () => {
  const urls = ["https://www.x.co.uk/1", "https://blog.x.co.uk/2", "HTTP://X.CO.UK./3", "y.co.uk/4", "no address"];
  const { citations, sources } = figuresOf(
    { citations: urls.map((url) => cite(url)) },
    { citations: [cite("https://y.co.uk", 0, 1)] },
  );
  expect(citations).toEqual({ total: 6, placed: 1, domains: 2, answer_domain_pairs: 3 });
  expect(sources.by_domain).toMatchObject([
    { domain: "y.co.uk", citations: 2, share: share(2, 3) },
    { domain: "x.co.uk", citations: 3, share: share(1, 3) },
  ]);
});

test("a citation with no position is unknown, never beside or apart", () => {
  const answer = { text: "1. A тихий\n2. B мощный", ranks: { A: 1, B: 2 } };
  const unplaced = [cite("x.ru"), cite("x.ru", null, null), cite("x.ru", 90, 99)];
  const { sources } = figuresOf({ ...answer, citations: [cite("x.ru", 5, 11), cite("x.ru", 22, 22), ...unplaced] });
  expect(sources.singles.map(({ beside }) => beside)).toEqual([["A"], ["B"], "unknown", "unknown", "unknown"]);
  expect(sources.by_brand[0]).toMatchObject({ beside: share(1, 2), unknown: 3 });
  expect(figuresOf({ ...answer, citations: unplaced }).sources.by_brand[0].beside).toBe("unknown");
});

test.each([
  ["https://shop.acme.ru/a", "other", ["A"]],
  ["https://ozon.ru/acme.ru", "marketplace", ["B"]],
  ["https://market.yandex.ru", "marketplace", []],
  ["https://b.shops.com", "other", ["B"]],
  ["https://c.shops.com", "other", []],
  ["https://notacme.ru", "other", []],
  ["https://acme.ru.fans.com", "other", []],
  ["https://acme.ru@fans.com", "other", []],
])("%s is %s, owned by %j", (url, type, owners) => {
  expect(figuresOf({ citations: [cite(url)] }).sources.pairs).toMatchObject([{ type, owners }]);
});

test("owned sources count brand, answer and domain, in aggregates too", () => {
  const citations = ["acme.ru/1", "acme.ru/2", "ozon.ru", "x.ru"].map((url) => cite(url));
  const { sources } = figuresOf(
    { ranks: { A: 1, B: 2, C: 3 }, citations },
    { ranks: { C: 1 }, citations, system: "t" },
  );
  expect(sources.by_brand.slice(0, 3).map(({ owned }) => owned)).toEqual([share(1, 3), share(1, 3), share(0, 6)]);
  expect(sources.owned).toEqual(share(2, 12));
  expect(sources.owned_by_system.map(({ owned }) => owned)).toEqual([share(2, 9), share(0, 3)]);
});
