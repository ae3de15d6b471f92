import { once } from "es-toolkit";
import { describe, expect, it, onTestFinished } from "vitest";
import { passOn, startProxy } from "../../bench/support/proxy.ts";
import { personIdOf } from "../../src/app/access/identities.ts";
import { storeUpdate, updatesLeft } from "../../src/bot/store/updates.ts";
import { asks } from "../../src/db/schema/analyst.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { updates } from "../../src/db/schema/telegram.ts";
import { startTelegram } from "../../src/sandbox/telegram/server.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { inChat } from "../support/chat.ts";
import { otklik, spawnOtklik } from "../support/command.ts";
import { useRig } from "../support/rig.ts";
import { freshStore } from "../support/store.ts";

const WEBHOOK = {
  HTTP_PORT: "0",
  TELEGRAM_WEBHOOK_URL: "https://bot.example.com/hook",
  TELEGRAM_WEBHOOK_SECRET: "secret-of-the-webhook",
};

async function openStore(env) {
  const runtime = await openRuntime(parseSettings(env), createLogger("silent"));
  const close = once(() => runtime.close());
  onTestFinished(close);
  return { app: runtime.app, close };
}

describe.each([
  ["polling", {}],
  ["a webhook", WEBHOOK],
])("kill -9 with %s", (mode, settings) => {
  it("loses no update that Telegram has let go of, and lets none take effect twice", { timeout: 300_000 }, async () => {
    const telegram = await startTelegram({ floodLimits: false });
    onTestFinished(() => telegram.close());
    const admin = inChat(telegram.user({ id: 501, name: "Вера", started: true }));

    /** While set, it may take a call of the bot's, which then never reaches Telegram and is never answered. */
    let swallows;
    let swallowed = 0;
    const proxy = await startProxy(telegram.url, async (call) => {
      if (swallows?.(call.url.pathname.split("/").at(-1), call.body)) swallowed++;
      else await passOn(call);
    });
    onTestFinished(() => proxy.close());
    const env = {
      ...(await freshStore()),
      TELEGRAM_BOT_TOKEN: telegram.token,
      TELEGRAM_API_ROOT: proxy.url,
      TELEGRAM_ADMIN_IDS: `${admin.id}`,
      ...settings,
    };
    const added = await otklik(["shop", "add", "--name", "Дом", "--marketplace", "ozon", "--no-token"], { env });
    expect(added).toMatchObject({ status: 0 });

    let service;
    async function kill() {
      service.child.kill("SIGKILL");
      await service.ended;
      swallows = undefined;
    }
    async function start() {
      service = spawnOtklik(["start"], { env });
      await expect.poll(() => service.stderr, { timeout: 120_000 }).toContain("the Telegram bot is listening");
      telegram.webhook.port = Number(/"port":(\d+)/.exec(service.stderr)?.[1]) || undefined;
    }
    onTestFinished(kill);
    const taken = () => (mode === "polling" ? confirmedUpTo(telegram) : lastDelivered(telegram));
    const told = (text) => admin.messages().filter((message) => message.fromBot && message.text.includes(text));

    // A question is stored and its handler hangs, with /pause behind it. Telegram is told that both have arrived.
    await start();
    swallows = (method) => method === "sendChatAction";
    const question = admin.send("Сколько заказов было в марте?");
    admin.send("/pause");
    await expect.poll(() => [swallowed, taken()]).toEqual([1, 2]);
    expect(told("остановлена")).toEqual([]);
    await kill();

    await start();
    expect((await admin.message("Меня перезапустили")).replyTo).toBe(question.id);
    await admin.message("Публикация остановлена");

    // An answer to a prompt has taken effect, and its handler hangs before it closes the prompt.
    await admin.press(await admin.press(await admin.say("/shops", "Ваши магазины"), "Дом"), "Переименовать");
    swallows = (method, body) => method === "sendMessage" && body.includes("Сад");
    admin.send("Сад");
    await expect.poll(() => swallowed).toBe(2);
    await kill();

    // A question is handled to the end, and Telegram never learns that it arrived.
    await start();
    await admin.message("Сад");
    const guest = await openStore(env);
    const { db } = guest.app;
    const unhandled = async () => (await db.select().from(updates)).filter(({ sealed }) => sealed !== null);
    const before = await db.$count(updates);
    await expect.poll(taken).toBe(before);
    swallows = (method) => method === "getUpdates";
    telegram.webhook.answersToLose = Number.POSITIVE_INFINITY;
    admin.send("Сколько заказов было в апреле?");
    await expect.poll(() => db.$count(asks)).toBe(2);
    await expect.poll(unhandled).toEqual([]);
    expect(taken()).toBe(before);
    await guest.close();
    await kill();

    telegram.webhook.answersToLose = 0;
    await start();
    await admin.say("/status", "Сад");
    const { app: after } = await openStore(env);
    expect(await after.db.$count(asks)).toBe(2);
    expect(await after.db.select().from(shops)).toMatchObject([
      { name: "Сад", pausedBy: await personIdOf(after.db, { telegramId: admin.id }) },
    ]);
    expect([told("Меня перезапустили").length, told("ждёт отправки").length]).toEqual([1, 1]);
  });
});

/** The stand-in numbers its updates from here. */
const FIRST_UPDATE = 500_001;

function confirmedUpTo({ calls }) {
  return Math.max(
    0,
    ...calls.map(({ method, payload }) => (method === "getUpdates" && payload.offset - FIRST_UPDATE) || 0),
  );
}

function lastDelivered({ webhook }) {
  return Math.max(
    0,
    ...webhook.deliveries.map(({ updateId, status }) => (status === 200 ? updateId - FIRST_UPDATE + 1 : 0)),
  );
}

it("an update is kept encrypted, and given up when it has outlived three restarts", async () => {
  const { app } = await openStore(await freshStore());
  const body = JSON.stringify({ message: { text: "a pasted token" } });
  await storeUpdate(app, "1", body);
  expect(JSON.stringify(await app.db.select().from(updates))).not.toContain("token");
  const found = [];
  for (let restart = 0; restart < 4; restart++) found.push(await updatesLeft(app));
  expect(found).toEqual([[body], [body], [body], []]);
  expect(await storeUpdate(app, "1", body)).toBe(false);
});

describe("an update that is given up", () => {
  const rig = useRig();

  it("is told to its sender, by its command or button and never by its words", async () => {
    await rig.admin.say("/help", "/pause");
    const from = { id: rig.admin.id };
    const reply_markup = { inline_keyboard: [[{ text: "Опубликовать", callback_data: "ok:1" }]] };
    const left = [
      { message: { from, text: "/pause" } },
      { callback_query: { from, data: "ok:1", message: { reply_markup } } },
      { message: { from: { id: 999 }, text: "/start" } },
      { message: { from, text: "a pasted token" } },
    ];
    for (const [key, update] of left.entries()) await storeUpdate(rig.app, `left:${key}`, JSON.stringify(update));
    for (let restart = 0; restart < 3; restart++) await updatesLeft(rig.app);
    await rig.restart();

    for (const what of ["«/pause»", "«Опубликовать»", "то, что вы прислали"]) await rig.message(`не выполнил ${what}`);
    await rig.delivered();
    const told = rig.admin.messages().filter(({ text }) => text.includes("не выполнил"));
    expect(told.map(({ text }) => text.includes("token"))).toEqual([false, false, false]);
  });
});
