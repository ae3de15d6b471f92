// The pages in Chromium, on a day's items and on the same with 1,000,000 old ones and 5,000 waiting.
import { gzipSync } from "node:zlib";
import { quantile } from "simple-statistics";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { createApiToken } from "../../src/app/access/api-tokens.ts";
import { defaultOwner } from "../../src/app/access/default-owner.ts";
import { createSignInLink } from "../../src/app/access/sign-in-links.ts";
import { launchChromium } from "../../test/browser/chromium.ts";
import { addCopies, OWNER, today } from "./past.ts";
import { medians } from "./routines.ts";

const WAITING = 5000;
/** In days. No page opens on a longer period, so an item from before it is old to all of them. */
const LONGEST_PERIOD = 91;
const DRAFTS = 120;
const ROUNDS = 15;
/** Just over the half second in which the inbox takes a second approval for a double click. */
const READING_SECONDS = 0.55;

async function serve(site) {
  await site.sql`vacuum analyze`;
  await site.sql`delete from web_address`;
  await site.start("bot", { HTTP_PORT: "0" });
  const { url } = await site.scope.until(async () => (await site.sql`select url from web_address`)[0]);
  const owner = await defaultOwner(site.app, OPERATOR);
  const headers = { authorization: `Bearer ${await createApiToken(site.app, owner, "Benchmark")}` };
  async function get(path) {
    const response = await fetch(url + path, { headers });
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    return response.json();
  }
  return { url, get, link: await createSignInLink(site.app, owner) };
}

/** From a key going down to the frame after the next item is drawn, by the page's own clock. */
const TIMING = `({ ms: new Promise((resolve) => {
  const shown = document.querySelector("article");
  addEventListener("keydown", async ({ timeStamp }) => {
    do await new Promise(requestAnimationFrame);
    while ([shown, null].includes(document.querySelector("article")));
    setTimeout(() => resolve(performance.now() - timeStamp));
  }, { once: true, capture: true });
}) })`;

async function clearQueue(page, site, report) {
  const approved = async () => (await site.sql`select count(*)::int from replies where state = 'approved'`)[0].count;
  const times = [];
  while (times.length < DRAFTS) {
    await site.scope.pause(READING_SECONDS);
    const timing = await page.evaluateHandle(TIMING);
    await page.keyboard.press("p");
    times.push(await timing.evaluate(({ ms }) => ms));
  }
  await site.scope.pause(1);
  report(`${DRAFTS} keys approved ${await approved()} drafts`, (await approved()) === DRAFTS);
  const [middle, slow] = quantile(times, [0.5, 0.95]);
  report(`The next item: ${slow.toFixed(0)} ms at the 95th percentile, ${middle.toFixed(0)} at the median`, slow <= 50);
}

/** The API calls that each page makes as it opens. */
async function callsOf(page, { url, get }) {
  const [{ shop, sku }] = (await get("/api/v1/inbox")).items;
  const calls = new Set();
  page.on("request", (request) => {
    const path = request.url().slice(url.length);
    if (request.method() === "GET" && path.startsWith("/api/v1/")) calls.add(path);
  });
  const paths = [
    ...[
      "/",
      "/search",
      "/search?q=качество",
      "/products",
      `/products/${shop.id}/${sku}`,
      "/knowledge",
      "/reports",
      "/analyst",
    ],
    ...["/files", "/shops", `/shops/${shop.id}`, "/people", "/budget", "/models", "/notices", "/account"],
  ];
  for (const path of paths) await page.goto(url + path, { waitUntil: "networkidle" });
  await page.goto("about:blank");
  return { calls, sku, shopId: shop.id };
}

export function pages({ withInstallation, report }) {
  const settings = { TELEGRAM_ADMIN_IDS: `${OWNER}` };
  return withInstallation(settings, (few) =>
    withInstallation(settings, async (many) => {
      for (const site of [few, many]) await today(site);
      const [{ count }] = await many.sql`select count(*)::int from replies where state = 'awaiting_approval'`;
      await addCopies(many, { state: "awaiting_approval", count: WAITING - count, from: 5, to: 0 });
      await addCopies(many, { state: "published", count: 1_000_000, from: 730, to: LONGEST_PERIOD });
      const [{ counted }] = await many.sql`
        select (select sum(reviews) from rating_rollups) = (select count(rating) from replies)
          and (select sum(calls) from call_rollups) = (select count(*) from model_calls) as counted`;
      if (!counted) throw new Error("The rollups do not count the copies");
      const [small, large] = [await serve(few), await serve(many)];

      const browser = many.scope.own(await launchChromium());
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: "en-GB" });
      const scripts = new Map();
      page.on("response", (response) => response.url().endsWith(".js") && scripts.set(response.url(), response.body()));
      await page.goto(large.link, { waitUntil: "networkidle", timeout: 120_000 });
      const bytes = (await Promise.all(scripts.values())).reduce((sum, body) => sum + gzipSync(body).length, 0);
      page.removeAllListeners("response");
      report(`The inbox's script: ${(bytes / 1000).toFixed(0)} KB compressed`, bytes < 300_000);
      await page.getByRole("button", { name: "Sign in" }).click();
      await page.getByRole("article").waitFor();
      await clearQueue(page, many, report);

      const { calls, sku, shopId } = await callsOf(page, large);
      const { items } = await small.get(`/api/v1/inbox?shop=${shopId}`);
      async function compare(path) {
        const same = path.replace(/\/r\d+/, `/${items[0].id}`).replace(sku, items[0].sku);
        const ms = await medians({ small: () => small.get(same), large: () => large.get(path) }, ROUNDS);
        const ratio = ms.large / ms.small;
        return [
          `${decodeURI(path)}: ${ms.large.toFixed(1)} ms against ${ms.small.toFixed(1)}: ${ratio.toFixed(2)}×`,
          ratio <= 2,
        ];
      }
      for (const path of calls) report(...(await compare(path)));

      report("With 1,500 more a day inside the pages' periods too, these take over twice the time:");
      await addCopies(many, { state: "published", count: 1500 * (LONGEST_PERIOD - 2), from: LONGEST_PERIOD, to: 2 });
      await many.sql`vacuum analyze`;
      for (const path of calls) {
        const [line, isWithin] = await compare(path);
        if (!isWithin) report(line);
      }
    }),
  );
}
