import { Api, Bot, HttpError, InputFile } from "grammy";
import { expect, onTestFinished, test } from "vitest";
import { startTelegram } from "../../src/sandbox/telegram/server.ts";

async function open(options = {}) {
  const telegram = await startTelegram({ floodLimits: false, ...options });
  onTestFinished(() => telegram.close());
  const api = new Api(telegram.token, { apiRoot: telegram.url });
  return { telegram, api, anna: telegram.user({ id: 1, name: "Анна", started: true }) };
}

const keyboard = (button) => ({ reply_markup: { inline_keyboard: [[{ text: "Да", ...button }]] } });
const entities = (...list) => ({ entities: list.map(([type, offset, length]) => ({ type, offset, length })) });

test("a grammY bot hears commands, replies and taps", async () => {
  const { telegram, anna } = await open();
  const bot = new Bot(telegram.token, { client: { apiRoot: telegram.url } });
  bot.command("start", (ctx) => ctx.reply("Публикуем?", keyboard({ callback_data: "yes", style: "success" })));
  bot.on("message:text", (ctx) => ctx.reply(`На «${ctx.message.reply_to_message.text}»`));
  bot.on("callback_query:data", (ctx) =>
    ctx.answerCallbackQuery(`${ctx.from.id} ${ctx.chatId} ${ctx.callbackQuery.data}`),
  );
  const running = bot.start();

  anna.send("/start");
  await expect.poll(() => anna.messages()).toHaveLength(2);
  const card = anna.messages()[1];
  expect(card.buttons).toEqual([[{ text: "Да", data: "yes", style: "success" }]]);
  expect(await anna.tap(card, "Да")).toEqual({ text: "1 1 yes", showAlert: false });
  expect((await telegram.user({ id: 2, name: "Борис" }).tap(card, "other")).text).toBe("2 1 other");
  anna.send("Позже", { replyTo: card.id });
  await expect.poll(() => anna.messages().at(-1).text).toBe("На «Публикуем?»");
  await bot.stop();
  await running;
});

test.each([
  ["blank text", " \n", {}, "text is empty"],
  ["4097 characters", "я".repeat(4097), {}, "too long"],
  ["half an emoji", "😀".slice(0, 1), {}, "UTF-8"],
  ["66 bytes of button data", "а", keyboard({ callback_data: "я".repeat(33) }), "BUTTON_DATA_INVALID"],
  ["an unknown button style", "а", keyboard({ callback_data: "a", style: "green" }), "style"],
  ["a button that does nothing", "а", keyboard({}), "one action"],
  ["a long placeholder", "а", { reply_markup: { force_reply: true, input_field_placeholder: "я".repeat(65) } }, "64"],
  ["an entity past the end", "аб", entities(["bold", 1, 2]), "after the end"],
  ["an entity inside an emoji", "😀а", entities(["bold", 1, 2]), "splits"],
  ["nested quotes", "абв", entities(["blockquote", 0, 3], ["expandable_blockquote", 1, 1]), "nested"],
  ["an unclosed tag", "<b>а", { parse_mode: "HTML" }, "can't parse entities"],
  ["an unknown tag", "а<br>б", { parse_mode: "HTML" }, "can't parse entities"],
  ["a bare <", "1 < 2", { parse_mode: "HTML" }, "can't parse entities"],
  ["a reply to nothing", "а", { reply_parameters: { message_id: 9 } }, "to be replied not found"],
])("refuses %s", async (_, text, other, reason) => {
  const { api, anna } = await open();
  await expect(api.sendMessage(1, text, other)).rejects.toMatchObject({
    error_code: 400,
    description: expect.stringContaining(reason),
  });
  expect(anna.messages()).toEqual([]);
});

test("accepts a message at the limits, and parses and trims HTML", async () => {
  const { api } = await open();
  await api.sendMessage(1, "я".repeat(4096), keyboard({ callback_data: "я".repeat(32) }));
  expect(await api.sendMessage(1, " 😀 <b>&lt;а&gt; </b>", { parse_mode: "HTML" })).toMatchObject({
    text: "😀 <а>",
    ...entities(["bold", 3, 3]),
  });
});

test("an edit must change something, and drops buttons that it leaves out", async () => {
  const { api, anna } = await open();
  const buttons = keyboard({ callback_data: "yes" });
  const { message_id } = await api.sendMessage(1, "Черновик", buttons);
  await expect(api.editMessageText(1, message_id, "Черновик", buttons)).rejects.toThrow("message is not modified");
  await api.editMessageText(1, message_id, "Готово");
  expect(anna.messages()).toMatchObject([{ text: "Готово", buttons: [], edits: 1 }]);
  anna.deleteMessage(message_id);
  await expect(api.editMessageReplyMarkup(1, message_id, buttons)).rejects.toThrow("message to edit not found");

  const prompt = await api.sendMessage(1, "Ваш текст?", { reply_markup: { force_reply: true } });
  await expect(api.editMessageText(1, prompt.message_id, "Отменено")).rejects.toThrow("can't be edited");
});

test("the bot can't write to strangers, or to those who blocked it", async () => {
  const { telegram, api, anna } = await open();
  await expect(api.sendMessage(2, "Привет")).rejects.toThrow("chat not found");
  telegram.user({ id: 2, name: "Борис" });
  await expect(api.sendMessage(2, "Привет")).rejects.toThrow("can't initiate conversation");
  anna.block();
  await expect(api.sendMessage(1, "Привет")).rejects.toThrow("blocked by the user");
  anna.unblock();
  await api.sendMessage(1, "Привет");
  const statuses = (await api.getUpdates()).map((update) => update.my_chat_member.new_chat_member.status);
  expect(statuses).toEqual(["kicked", "member"]);
});

test("a tap takes one answer of at most 200 characters", async () => {
  const { api, anna } = await open();
  await api.sendMessage(1, "Черновик", keyboard({ callback_data: "yes" }));
  const tapped = anna.tap(anna.messages()[0], "Да");
  const [{ callback_query }] = await api.getUpdates();
  await expect(api.answerCallbackQuery(callback_query.id, { text: "я".repeat(201) })).rejects.toThrow("TOO_LONG");
  await api.answerCallbackQuery(callback_query.id, { text: "Нельзя", show_alert: true });
  expect(await tapped).toEqual({ text: "Нельзя", showAlert: true });
  await expect(api.answerCallbackQuery(callback_query.id)).rejects.toThrow("query is too old");
});

test("updates repeat until confirmed, and only allowed kinds arrive", async () => {
  const { api, anna } = await open();
  await api.getUpdates({ allowed_updates: ["message"] });
  anna.send("Привет");
  anna.block();
  const updates = await api.getUpdates();
  expect(updates).toMatchObject([{ message: { text: "Привет" } }]);
  expect(await api.getUpdates()).toEqual(updates);
  expect(await api.getUpdates({ offset: updates[0].update_id + 1 })).toEqual([]);
});

test("a second poller ends the first with 409", async () => {
  const { telegram, api } = await open();
  const first = api.getUpdates({ timeout: 30 }).catch((error) => error.error_code);
  await expect.poll(() => telegram.calls).toHaveLength(1);
  await api.getUpdates();
  expect(await first).toBe(409);
});

test("sends and edits share a chat's flood limit", async () => {
  const { telegram, api } = await open({ floodLimits: true });
  const { message_id } = await api.sendMessage(1, "Черновик");
  const edits = await Promise.allSettled(
    Array.from({ length: 20 }, (_, n) => api.editMessageText(1, message_id, `${n}`)),
  );
  const refused = edits.find(({ status }) => status === "rejected");
  expect(refused.reason).toMatchObject({ error_code: 429, parameters: { retry_after: 1 } });
  await api.sendMessage(telegram.user({ id: 2, name: "Борис", started: true }).id, "Другой чат");
});

test("planned faults strike in order, and a dropped connection still delivers", async () => {
  const { telegram, api, anna } = await open();
  for (const fault of ["flood", "error", "disconnect_after"])
    telegram.fail({ method: "sendMessage", fault, retryAfter: 7 });
  await api.getMe();
  await expect(api.sendMessage(1, "Раз")).rejects.toMatchObject({ parameters: { retry_after: 7 } });
  await expect(api.sendMessage(1, "Два")).rejects.toMatchObject({ error_code: 502 });
  await expect(api.sendMessage(1, "Три")).rejects.toBeInstanceOf(HttpError);
  expect(anna.messages()).toMatchObject([{ text: "Три" }]);
  expect(telegram.calls.map(({ status }) => status)).toEqual([200, 429, 502, 0]);
});

test("refuses a wrong token, an unknown method and a Cyrillic command", async () => {
  const { telegram, api } = await open();
  await expect(new Api("1:wrong", { apiRoot: telegram.url }).getMe()).rejects.toMatchObject({ error_code: 401 });
  await expect(api.sendDice(1, "🎲")).rejects.toMatchObject({ error_code: 404 });
  await expect(api.setMyCommands([{ command: "старт", description: "Начать" }])).rejects.toThrow("COMMAND_INVALID");
});

const PNG = Buffer.from([0x89, ...Buffer.from("PNG\r\n\r\n--"), 0, 0xff, 0xfe]);
const photos = (count) => Array.from({ length: count }, (_, n) => ({ type: "photo", media: `https://p.example/${n}` }));
const zeros = (megabytes) => new InputFile(Buffer.alloc(megabytes * 2 ** 20 + 1));

test("uploads arrive byte for byte, with their names, captions and buttons", async () => {
  const { api, anna } = await open({ onExchange: () => {} });
  const bold = entities(["bold", 0, 2]).entities;
  const other = { caption: "2026", caption_entities: bold, disable_notification: true };
  const chart = await api.sendPhoto(1, new InputFile(PNG), { ...other, ...keyboard({ copy_text: { text: "7" } }) });
  await api.sendDocument(1, new InputFile(PNG, "Отчёт за май.xlsx"));
  await api.sendMediaGroup(1, [{ type: "photo", media: new InputFile(PNG), caption: "я".repeat(1024) }, ...photos(1)]);
  await api.sendPhoto(1, chart.photo[0].file_id);
  expect(anna.messages()).toMatchObject([
    { photo: { bytes: PNG }, text: "2026", entities: bold, silent: true, buttons: [[{ copy: "7" }]] },
    { document: { name: "Отчёт за май.xlsx", bytes: PNG }, text: "", silent: false },
    { photo: { bytes: PNG }, albumId: expect.any(String) },
    { photo: { url: "https://p.example/0" }, albumId: anna.messages()[2].albumId },
    { photo: { bytes: PNG } },
  ]);
  await expect(api.editMessageText(1, chart.message_id, "Текст")).rejects.toThrow("no text in the message to edit");
  expect(await api.editMessageCaption(1, chart.message_id, { caption: "Май" })).toMatchObject({ caption: "Май" });
});

test.each([
  ["a long caption", (api) => api.sendPhoto(1, new InputFile(PNG), { caption: "я".repeat(1025) }), "caption is too"],
  ["a photo that is no picture", (api) => api.sendPhoto(1, new InputFile(Buffer.from("a"))), "IMAGE_PROCESS"],
  ["a photo over 10 MB", (api) => api.sendPhoto(1, zeros(10)), "too big"],
  ["a document over 50 MB", (api) => api.sendDocument(1, zeros(50)), "413"],
  ["an empty document", (api) => api.sendDocument(1, new InputFile(Buffer.alloc(0))), "non-empty"],
  ["an album of one", (api) => api.sendMediaGroup(1, photos(1)), "too few"],
  ["an album of eleven", (api) => api.sendMediaGroup(1, photos(11)), "too many"],
  [
    "an album with a dead link",
    (api) => api.sendMediaGroup(1, [...photos(1), { type: "photo", media: "https://p.example/broken" }]),
    "failed to get HTTP URL content",
  ],
])("refuses %s", async (_, call, reason) => {
  const { api, anna } = await open();
  await expect(call(api)).rejects.toThrow(reason);
  expect(anna.messages()).toEqual([]);
});

test("each item of an album spends flood budget", async () => {
  const { api } = await open({ floodLimits: true });
  await api.sendMediaGroup(1, photos(10));
  const refusal = await api.sendMessage(1, "Черновик").catch((error) => error);
  expect(refusal.parameters.retry_after).toBeGreaterThan(3);
});

test("the bot downloads a user's document of up to 20 MB", async () => {
  const { telegram, api, anna } = await open();
  anna.sendDocument({ name: "отзывы.csv", bytes: PNG }, { caption: "Вот" });
  anna.sendDocument({ name: "всё.csv", bytes: PNG, size: 20 * 2 ** 20 + 1 });
  const [small, large] = (await api.getUpdates()).map(({ message }) => message);
  expect(small).toMatchObject({ caption: "Вот", document: { file_name: "отзывы.csv", file_size: PNG.length } });
  const { file_path } = await api.getFile(small.document.file_id);
  const download = (token) => fetch(`${telegram.url}/file/bot${token}/${file_path}`);
  expect(Buffer.from(await (await download(telegram.token)).arrayBuffer())).toEqual(PNG);
  expect((await download("1:wrong")).status).toBe(404);
  await expect(api.getFile(large.document.file_id)).rejects.toThrow("file is too big");
});

test("a message in a topic replies to its root, and a deleted topic takes no more", async () => {
  const { telegram, api, anna } = await open();
  const group = telegram.group("Отзывы", { forum: true });
  const topic = group.topic("Ozon");
  anna.send("/here", { group, topic });
  const [{ message }] = await api.getUpdates();
  expect(message).toMatchObject({
    chat: { type: "supergroup", is_forum: true },
    is_topic_message: true,
    message_thread_id: topic.id,
    reply_to_message: { message_id: topic.id, forum_topic_created: { name: "Ozon" } },
  });
  await api.sendMessage(group.id, "Сюда", { message_thread_id: topic.id });
  await api.sendMessage(group.id, "В общую");
  expect(anna.messages(group).map(({ threadId }) => threadId)).toEqual([topic.id, topic.id, undefined]);
  topic.delete();
  await expect(api.sendMessage(group.id, "Ещё", { message_thread_id: topic.id })).rejects.toThrow("thread not found");
  expect(anna.messages(group)).toMatchObject([{ text: "В общую" }]);
});

test("in a group only an admin bot hears everything and deletes others' messages", async () => {
  const { telegram, api, anna } = await open();
  const group = telegram.group("Отзывы");
  const { id } = anna.send("Между нами", { group });
  anna.send("Боту", { group, mention: true });
  await expect(api.deleteMessage(group.id, id)).rejects.toThrow("can't be deleted");
  group.promoteBot();
  anna.send("Всем", { group });
  await api.deleteMessage(group.id, id);
  await api.deleteMessage(1, anna.send("Токен").id);
  expect((await api.getUpdates()).map(({ message }) => message.text)).toEqual(["Боту", "Всем", "Токен"]);
  expect([...anna.messages(group), ...anna.messages()].map(({ text }) => text)).toEqual(["Боту", "Всем"]);
});

test("a person sees the menu of the narrowest scope, in their language", async () => {
  const { telegram, api, anna } = await open();
  const bob = telegram.user({ id: 2, name: "Bob", language: "en" });
  const group = telegram.group("Отзывы");
  const set = (command, other) => api.setMyCommands([{ command, description: "…" }], other);
  const seen = () => [anna.commands(), bob.commands(), anna.commands(group)].map(([{ command }]) => command);
  const own = { scope: { type: "chat", chat_id: 1 } };
  await set("any");
  await set("english", { language_code: "en" });
  await set("own", own);
  await set("groups", { scope: { type: "all_group_chats" } });
  expect(seen()).toEqual(["own", "english", "groups"]);
  await api.deleteMyCommands(own);
  expect(seen()).toEqual(["any", "english", "groups"]);
  await expect(set("own", { scope: { type: "chat", chat_id: 2 } })).rejects.toThrow("chat not found");
});

test("a webhook is checked as Telegram checks it, and excludes polling until it is deleted", async () => {
  const { api, anna } = await open();
  const url = "https://bot.example.com/hook";
  await expect(api.setWebhook("http://bot.example.com")).rejects.toThrow("HTTPS");
  await expect(api.setWebhook("https://bot.example.com:8080")).rejects.toThrow("only on ports");
  await expect(api.setWebhook(url, { secret_token: "two words" })).rejects.toThrow("secret token");

  await api.setWebhook(url);
  await expect(api.getUpdates()).rejects.toMatchObject({ error_code: 409 });
  anna.send("Привет");
  await expect
    .poll(() => api.getWebhookInfo())
    .toMatchObject({ url, pending_update_count: 1, last_error_message: "Connection refused" });
  await api.deleteWebhook();
  expect(await api.getUpdates()).toMatchObject([{ message: { text: "Привет" } }]);
});
