// Telegram and its people, in a process of their own, so that the other stand-ins' work is not counted in a tap's time.
import { setTimeout as pause } from "node:timers/promises";
import { startTelegram } from "../../src/sandbox/telegram/server.ts";

const telegram = await startTelegram();
const people = Array.from({ length: 8 }, (_, at) =>
  telegram.user({ id: 501 + at, name: `Менеджер ${at}`, started: true }),
);
const tapped = new Set();

const publishButton = ({ buttons }) => buttons.flat().find(({ style }) => style === "success");

/** Approves card after card, and returns how long each tap took to be answered. */
async function work(person, until) {
  const times = [];
  // Only once: a tap waits for the chat's earlier update, and this one's answer waits on Telegram's pace.
  if (!person.messages().some(({ fromBot }) => !fromBot)) person.send("/queue");
  while (Date.now() < until) {
    await pause(Math.random() * 1000);
    // A summary may have come after the card.
    const card = person.messages().findLast(publishButton);
    const publish = card && publishButton(card);
    if (!publish || tapped.has(publish.data)) continue;
    tapped.add(publish.data);
    const started = performance.now();
    await person.tap(card, publish.data);
    times.push(performance.now() - started);
  }
  return times;
}

process.on("message", async ({ seconds }) => {
  const until = Date.now() + seconds * 1000;
  process.send((await Promise.all(people.map((person) => work(person, until)))).flat());
});
process.on("disconnect", () => process.exit(0));
process.send({
  TELEGRAM_BOT_TOKEN: telegram.token,
  TELEGRAM_API_ROOT: telegram.url,
  TELEGRAM_ADMIN_IDS: people.map(({ id }) => id).join(),
});
