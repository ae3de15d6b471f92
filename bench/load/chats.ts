import { countBy, groupBy, range, sumBy } from "es-toolkit";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { addShop } from "../../src/app/onboarding/manage-shops.ts";
import { DAY_MS } from "../../src/domain/days.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { parseSettings } from "../../src/service/settings.ts";

const CHATS = 1000;
const CHATS_A_DAY = 5;
const WORKERS = 2;
const MOST_EARLY_POLLS = 5;
const IDLE_POLLS = 2;
const SEEN_WITHIN_POLLS = 2;
const THROTTLED = [420, 429];

/** Each method's published limit, in calls a second. Ozon has one for all of a seller's calls. */
const LIMITS = {
  wildberries: { "/seller/events": 1, "/seller/chats": 1 },
  ozon: { "/chat/list": 50, "/chat/history": 50 },
  yandex_market: { "/chats": 5000 / 3600, "/chats/history": 10_000 / 3600, "/chat": 1000 / 3600 },
};

/** Where a buyer writes. The chats are oldest first. */
const NEWS = {
  "a new chat": ({ chats }, text) => chats.open({ text }),
  "the oldest chat": ({ chats }, text) => chats.write(chats.all()[0], { text }),
  "the latest chat": ({ chats }, text) => chats.write(chats.all()[CHATS - 1], { text }),
  "an old chat that was then opened in the cabinet"({ chats, openedChats }, text) {
    if (!openedChats) return undefined;
    const chat = chats.all()[CHATS / 2];
    chats.write(chat, { text });
    return openedChats.set(chat.id, chat.messages.length);
  },
};

async function openIdleShop({ app, marketplaces }, index) {
  const marketplace = MARKETPLACES[index % MARKETPLACES.length];
  const name = `Shop ${index + 1}`;
  // The order of Ozon's list is not documented.
  const order = marketplace === "ozon" && { chatOrder: index % 2 ? "latest_first" : "oldest_first" };
  const shop = marketplaces[marketplace].openShop({ name, ...order });
  for (const age of range(CHATS, 0, -1)) {
    const askedAt = Date.now() - (age * DAY_MS) / CHATS_A_DAY;
    const chat = shop.chats.open({ text: "Подойдёт ли для индукции?", createdAt: new Date(askedAt) });
    shop.chats.write(chat, { from: "cabinet", text: "Да, подойдёт.", createdAt: new Date(askedAt + 600_000) });
  }
  const credentials = { token: shop.token, clientId: shop.clientId };
  const { id } = await addShop(app, OPERATOR, { name, marketplace, mode: "review", backlog: "all", credentials });
  return Object.assign(shop, { id });
}

/** Has every shop's chats and claims polled once. Gives each shop's calls, and how long all of them took. */
async function pollAll({ scope, sql }, shops, start) {
  const before = shops.map(({ calls }) => calls.length);
  const [{ began }] = await sql`update case_feeds set due_at = now() returning now()::text as began`;
  await start?.();
  const startedAt = performance.now();
  await scope.until(async () => {
    // A poll that fails, as one that times out on a busy machine does, would wait out the whole interval.
    await sql`update case_feeds set due_at = now() where failing_since is not null and due_at > now() + interval '1 hour'`;
    const [{ left }] = await sql`
      select count(*)::int as left from case_feeds where polled_at is null or polled_at < ${began}::text::timestamptz`;
    return left === 0;
  }, 0.5);
  return {
    seconds: (performance.now() - startedAt) / 1000,
    polls: shops.map(({ marketplace, calls }, index) => ({ marketplace, calls: calls.slice(before[index]) })),
  };
}

/** Reports the most calls that any shop made to each method, against what its limit allows in one interval. */
function reportCalls(report, title, rounds, interval) {
  const byMarketplace = groupBy(
    rounds.flatMap(({ polls }) => polls),
    ({ marketplace }) => marketplace,
  );
  report(`${title}: all shops in ${rounds.map(({ seconds }) => seconds.toFixed(0)).join(", ")} s`);
  for (const [marketplace, polls] of Object.entries(byMarketplace)) {
    const methods = Object.entries(LIMITS[marketplace]).map(([ending, perSecond]) => ({
      ending,
      most: Math.max(...polls.map(({ calls }) => calls.filter(({ path }) => path.endsWith(ending)).length)),
      allowed: Math.floor(perSecond * interval),
    }));
    report(
      `  ${marketplace}: ${methods.map(({ ending, most, allowed }) => `${ending} ${most} of ${allowed}`).join(", ")}`,
      methods.every(({ most, allowed }) => most <= allowed),
    );
  }
}

async function measure(site, report, shopCount) {
  const { sql } = site;
  const interval = parseSettings({ ...site.env, POLL_INTERVAL_SECONDS: undefined }).options.pollIntervalSeconds;
  const shops = [];
  for (const index of range(shopCount)) shops.push(await openIdleShop(site, index));
  report(
    `${shops.length} shops with ${CHATS} idle chats each. A shop's calls in a poll, of those allowed in ${interval} s`,
  );

  const workers = [];
  const first = await pollAll(site, shops, async () => {
    workers.push(...(await Promise.all(range(WORKERS).map(() => site.start("worker")))));
  });
  reportCalls(report, "The first poll", [first], interval);
  const cpu = () => sumBy(workers, (worker) => worker.cpuSeconds());
  const [{ stored, open }] = await sql`
    select count(*)::int as stored, count(*) filter (where state <> 'answered_elsewhere')::int as open from cases`;
  report(
    `  It stored ${stored} chats, of which ${open} wait, for ${cpu().toFixed(0)} s of the workers' CPU`,
    open === 0,
  );

  // Ozon's list does not say which chats wait, so its first polls read a share of them each.
  const early = [];
  const readsChats = ({ polls }) => polls.some(({ calls }) => calls.some(({ path }) => path.endsWith("/history")));
  while (early.length < MOST_EARLY_POLLS && readsChats(early.at(-1) ?? first)) early.push(await pollAll(site, shops));
  const reading = [first, ...early].filter(readsChats).length;
  if (early.length > 0) reportCalls(report, "The next polls", early, interval);
  report(`  Polls until no idle chat is read any more: ${reading}`, reading <= MOST_EARLY_POLLS);

  const idle = [];
  const atStart = cpu();
  for (const _ of range(IDLE_POLLS)) idle.push(await pollAll(site, shops));
  reportCalls(report, "A later poll", idle, interval);
  report(`  ${((1000 * (cpu() - atStart)) / IDLE_POLLS / shops.length).toFixed(0)} ms of the workers' CPU for a shop`);

  const news = Object.entries(NEWS).map(([where, write], index) => {
    const text = `Ещё вопрос, часть ${index}`;
    return { where, text, written: shops.filter((shop) => write(shop, text)).length };
  });
  const busy = [];
  while (busy.length <= SEEN_WITHIN_POLLS && news.some(({ polls }) => !polls)) {
    busy.push(await pollAll(site, shops));
    const rows = await sql`
      select m.text from thread_messages m join cases c on c.id = m.case_id
      where m.text in ${sql(news.map(({ text }) => text))} and c.state <> 'answered_elsewhere'`;
    const seen = countBy(rows, ({ text }) => text);
    for (const one of news) if (seen[one.text] === one.written) one.polls ??= busy.length;
  }
  reportCalls(report, "A poll with new messages", busy, interval);
  for (const { where, written, polls } of news) {
    const took = polls ?? `more than ${busy.length}`;
    report(`Polls until a message in ${where} is seen in all ${written} shops: ${took}`, polls <= SEEN_WITHIN_POLLS);
  }
  const calls = shops.flatMap((shop) => shop.calls);
  const throttled = calls.filter(({ status }) => THROTTLED.includes(status)).length;
  report(`${throttled} of ${calls.length} calls were throttled`, throttled === 0);
}

/** What idle chats cost under the marketplaces' own rate limits. Polls are started by hand, so that each is counted apart. */
export function chats({ withInstallation, report, shops }) {
  const settings = { CHATS_AND_CLAIMS: "on", POLL_INTERVAL_SECONDS: "86400" };
  return withInstallation(settings, (site) => measure(site, report, shops));
}
