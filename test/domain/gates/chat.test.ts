import { expect, it } from "vitest";
import { chatMessage } from "../../../src/domain/chats/context.ts";
import { checkReply } from "../../../src/domain/gates/check-reply.ts";
import { maskingOf } from "../../../src/domain/prompts/masked.ts";
import { rewritePrompt } from "../../../src/domain/prompts/reply.ts";

const said = (text, author = "buyer") => ({ author, text, attachments: [] });
const about = { marketplace: "wildberries", product: "Чайник", card: "Объём: 1,7 л", order: [] };
const message = chatMessage({ ...about, turn: [said("Чайник не включается")], others: [] });

it.each([
  ["Пришлите, пожалуйста, фото или видео.", []],
  ["Напишите нам, горит ли индикатор.", []],
  ["Нам жаль, что так вышло.", []],
  ["Напишите нам в телеграм.", ["contacts"]],
  ["Вышлем вам новый чайник.", ["money_promise"]],
  ["Спасибо за вашу оценку!", ["rating_request"]],
  ["Спасибо".padEnd(1001, "!"), ["format"]],
])("in a chat, %.50s gives %j", (reply, kinds) => {
  const found = checkReply({ reply, message }).map(({ kind }) => kind);
  expect(found).toEqual(kinds.length > 0 ? expect.arrayContaining(kinds) : []);
});

it("a long thread is cut to its latest messages", () => {
  const others = Array.from({ length: 500 }, (_, at) => said(`${at} `.padEnd(900, "а")));
  const { earlier } = chatMessage({ ...about, turn: [], others }).chat;
  expect(earlier.map(({ text }) => Number.parseInt(text, 10))).toEqual([494, 495, 496, 497, 498, 499]);
});

it("a person's data is marked in a prompt and put back in its answer, unless the model invents a mark", () => {
  const text = "Анна, посылка ждёт: ул. Мира, 5.";
  const brief = { message, greetingName: null, facts: [], classification: null };
  const prompt = maskingOf([text])(rewritePrompt(brief, text, { instruction: "Короче" }));
  expect(prompt.data.черновик).toBe("[#1], посылка ждёт: [#2].");
  expect(prompt.read('{"reply": "[#1], она на [#2]."}')).toBe("Анна, она на ул. Мира, 5.");
  expect(prompt.read('{"reply": "[#3], она ждёт."}')).toBeUndefined();
});
