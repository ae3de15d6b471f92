import fc from "fast-check";
import { expect, it } from "vitest";
import { draftCardText } from "../../src/bot/views/draft-card-text.ts";
import { LONGEST_DRAFT } from "../../src/domain/replies/draft.ts";
import { MESSAGES } from "../../src/wording/messages.ts";
import { review } from "../support/messages.ts";

const words = (longest) =>
  fc
    .tuple(fc.constantFrom("я", "😀", "<b>", "а\n"), fc.oneof(fc.nat(longest), fc.constant(longest)))
    .map(([unit, length]) => unit.repeat(Math.floor(length / unit.length)));

it("a card fits one message, whole characters only, and shows the whole draft", () => {
  const flags = fc.array(fc.record({ kind: fc.constantFrom(...Object.keys(MESSAGES.ru.reasons)), quote: words(400) }), {
    maxLength: 20,
  });
  const buyer = fc.record({ product: words(500), text: words(10_000), pros: words(3000), cons: words(3000) });
  const purchase = { size: "5".repeat(100), colour: "ц".repeat(100), fit: "true_to_size", outcome: "returned" };
  const language = fc.constantFrom(...Object.values(MESSAGES));
  fc.assert(
    fc.property(language, buyer, words(LONGEST_DRAFT), flags, (t, fields, text, flags) => {
      const card = draftCardText(t, {
        state: "awaiting_approval",
        shop: "м".repeat(60),
        canPublish: true,
        photos: 10,
        used: Array.from({ length: 24 }, (_, id) => ({ id: 1e9 + id, kind: "advice", text: fields.pros })),
        message: review({ ...fields, rating: 3, buyerName: "Александра", tags: ["метка"], purchase }),
        draft: { text, flags, source: "person" },
      });
      expect(card.text.length).toBeLessThanOrEqual(4096);
      expect(card.text).not.toMatch(/\p{Surrogate}/u);
      expect(card.text).toContain(text);
    }),
    { seed: 3, numRuns: 150 },
  );
});

it.each([
  ["ru", "размер 52 · цвет синий · большемерит · товар возвращён"],
  ["en", "size 52 · colour синий · runs large · item returned"],
])("a card in %s says what was bought", (language, line) => {
  const purchase = { size: "52", colour: "синий", fit: "runs_large", outcome: "returned" };
  const { text } = draftCardText(MESSAGES[language], {
    state: "awaiting_approval",
    shop: "Дом",
    photos: [],
    used: [],
    message: review({ product: "Халат", rating: 3, purchase }),
    draft: { text: "Спасибо!", flags: [] },
  });
  expect(text).toContain(`Халат\n${line}\n★★★☆☆`);
});
