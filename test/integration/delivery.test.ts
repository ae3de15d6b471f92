import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { useRig } from "../support/rig.ts";

const rig = useRig({ floodLimits: true });

const WAITING = "Ждёт вашего решения";
const cardsIn = (group) => rig.admin.messages(group).filter(({ text }) => text.includes(WAITING));
const callsWith = (status) => rig.telegram.calls.filter((call) => call.status === status);

async function shopInGroup() {
  const shop = await rig.openShop("review");
  const group = rig.telegram.group("Отзывы");
  rig.admin.send("/here", { group });
  await expect.poll(() => rig.admin.messages(group)).toHaveLength(2);
  await rig.admin.tap(rig.admin.messages(group)[1], `▫️ ${shop.name}`);
  const item = shop.addReview({ rating: 2 });
  await expect.poll(() => cardsIn(group)).toHaveLength(1);
  return { shop, group, item };
}

describe("cards arrive", () => {
  it("at Telegram's pace, and after the wait that it asks for", async () => {
    rig.telegram.fail({ method: "sendMessage", fault: "flood", retryAfter: 2 });
    const stock = (shop) => Array.from({ length: 8 }, () => shop.addReview({ rating: 2, text: "Подам в суд" }));
    await rig.openShop("review", { stock });
    await expect.poll(() => cardsIn()).toHaveLength(8);
    expect(callsWith(429)).toHaveLength(1);
  });

  it("once a blocked bot is unblocked", async () => {
    rig.admin.block();
    const shop = await rig.openShop("review");
    shop.addReview({ rating: 2 });
    await expect.poll(() => callsWith(403)).toHaveLength(1);
    rig.admin.unblock();
    await rig.message(`${shop.name} ·`, WAITING);
  });

  it("again when one was deleted and has news", async () => {
    const shop = await rig.openShop("auto");
    const item = shop.addQuestion({ text: "Есть крышка?" });
    rig.admin.deleteMessage((await rig.message("Есть крышка?")).id);
    shop.editItem(item.id, { text: "Есть ли блюдце?" });
    await rig.message("Есть ли блюдце?");
  });

  it("after an outage, through which automatic replies go on", async () => {
    rig.telegram.fail({ fault: "error", times: Infinity });
    const shop = await rig.openShop("praise");
    shop.addReview({ rating: 2 });
    await rig.reaches(shop.addReview({ rating: 5 }), "published");
    rig.telegram.clearFaults();
    await rig.message(`${shop.name} ·`, WAITING);
  });

  it("twice when a send's answer is lost, and the two publish once between them", async () => {
    rig.telegram.fail({ method: "sendMessage", fault: "disconnect_after" });
    const shop = await rig.openShop("review");
    shop.addReview({ rating: 2 });
    const twins = () => cardsIn().filter(({ text }) => text.includes(`${shop.name} ·`));
    await expect.poll(twins).toHaveLength(2);
    const cards = twins();
    for (const card of cards) await rig.admin.tap(card, "Опубликовать");
    for (const card of cards) await rig.shows(card, "✅ Опубликован");
    expect(shop.writes).toHaveLength(1);
  });
});

describe("a shop's group", () => {
  it("gets the cards, takes typed text only as a reply, and follows its upgrade to a supergroup", async () => {
    const { shop, group, item } = await shopInGroup();
    expect(cardsIn().filter(({ text }) => text.includes(`${shop.name} ·`))).toEqual([]);
    group.upgrade(rig.telegram.user({ id: 777, name: "Участник" }));
    await expect.poll(() => cardsIn(group)).toHaveLength(1);

    await rig.admin.tap(cardsIn(group)[0], "Изменить");
    await expect.poll(() => rig.admin.messages(group).at(-1).forceReply).toBe(true);
    const prompt = rig.admin.messages(group).at(-1);
    rig.admin.send("Коллеги, что ответим?", { group, replyTo: cardsIn(group)[0].id });
    rig.admin.send("Нам жаль.", { group, replyTo: prompt.id });
    await expect.poll(async () => (await rig.replyTo(item)).draft).toMatchObject({ number: 2, text: "Нам жаль." });
  });

  it("is followed even when the news of its upgrade is missed", async () => {
    const { shop, group } = await shopInGroup();
    group.upgrade(rig.admin, { announce: false });
    shop.addReview({ rating: 1 });
    await expect.poll(() => cardsIn(group)).toHaveLength(2);
  });

  it("that removes the bot hands its cards back to the owner", async () => {
    const { shop, group } = await shopInGroup();
    group.removeBot();
    shop.addReview({ rating: 1 });
    await rig.message(shop.name, "не могу писать в группу");
    await rig.message(`${shop.name} ·`, "★★☆☆☆");
  });
});

it("tells the owner once about a dead token, and again when it is mended", async () => {
  const shop = await rig.openShop("auto", { expiresAt: new Date(Date.now() + 3 * 86_400_000) });
  await rig.message(shop.name, "Срок токена скоро истечёт");
  shop.revokeToken();
  await rig.message(shop.name, "не принимает токен");
  await expect.poll(() => shop.calls.filter(({ status }) => status === 401).length).toBeGreaterThan(3);
  await rig.renewToken(shop);
  await rig.message(shop.name, "Токен снова работает");
  expect(rig.admin.messages().filter(({ text }) => text.includes("не принимает токен"))).toHaveLength(1);
});

it("takes up polling again after another poller has pushed it out", async () => {
  const rival = fetch(`${rig.telegram.url}/bot${rig.telegram.token}/getUpdates`, { method: "POST" });
  await expect.poll(() => callsWith(409)).toHaveLength(1);
  await rival;
  rig.admin.send("/status");
  await rig.message("Магазинов пока нет");
});

it("answers others while one chat waits out its flood limit", async () => {
  const olga = await rig.hire("manager");
  const group = rig.telegram.group("Болтовня");
  for (let sent = 0; sent < 6; sent++) rig.admin.send("/status", { group });
  await olga.say("/status", "Магазинов пока нет");
  expect(rig.admin.messages(group).filter(({ fromBot }) => fromBot).length).toBeLessThan(6);
});

it("reaches Telegram through the proxy, whose password stays out of the log", async () => {
  const tunnels = [];
  const proxy = createServer().on("connect", (request, client) => {
    tunnels.push(request.headers["proxy-authorization"]);
    const upstream = connect(new URL(rig.telegram.url).port, "127.0.0.1", () =>
      client.write("HTTP/1.1 200 OK\r\n\r\n"),
    );
    client.on("error", () => upstream.destroy()).pipe(upstream);
    upstream.on("error", () => client.destroy()).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());

  await rig.restart({ TELEGRAM_PROXY_URL: `http://user:s3cret@127.0.0.1:${proxy.address().port}` });
  rig.admin.send("/facts");
  await rig.message("Знаний пока нет");
  expect(tunnels).toContain(`Basic ${btoa("user:s3cret")}`);
  expect(rig.log).not.toContain("s3cret");
  expect(rig.log).not.toContain(rig.telegram.token);
});
