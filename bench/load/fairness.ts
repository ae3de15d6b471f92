import { fork } from "node:child_process";
import { once } from "node:events";
import { median, range } from "es-toolkit";
import { quantile } from "simple-statistics";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { addPerson } from "../../src/app/access/identities.ts";
import { openWorkspace } from "../../src/app/access/manage-workspaces.ts";
import { startStudy } from "../../src/app/studies/control.ts";
import { draftStudy } from "../../src/app/studies/studies.ts";
import { queries, visibility } from "../../test/support/studies.ts";
import { next } from "./reviews.ts";

const SECONDS = 45;
const QUIET_SHOPS = 10;
const HELD = 600;
/** Not a multiple of the sweep's or the poll's period, so that reviews arrive at every phase of both. */
const REVIEW_EVERY_SECONDS = 1.37;

/** On the model that also writes the replies, so that the two compete for its slots. */
const STUDY = visibility({
  systems: [{ name: "flash", model: "yandex:aliceai-llm-flash" }],
  queries: queries(...range(200).map(() => 20)),
  budget: 100_000,
});

/** Posts praise in the quiet shops while the managers tap, and times both. */
async function watch({ scope, sql }, quiet, managers) {
  managers.send({ seconds: SECONDS });
  const tapping = once(managers, "message");
  const posted = new Map();
  for (const at of range(Math.floor(SECONDS / REVIEW_EVERY_SECONDS))) {
    const { id } = quiet[at % quiet.length].addReview({ rating: 5, text: "Отличная кружка, всем довольна" });
    posted.set(id, Date.now());
    await scope.pause(REVIEW_EVERY_SECONDS);
  }
  const rows = await scope.until(async () => {
    const confirmed = await sql`
      select external_id, created_at, approved_at, state_since from replies
      where shop_id in ${sql(quiet.map(({ id }) => id))} and kind = 'review' and external_id in ${sql([...posted.keys()])}
        and state = 'published'`;
    return confirmed.length === posted.size && confirmed;
  }, 0.5);
  const [taps] = await tapping;
  return {
    review: median(rows.map((row) => row.state_since - posted.get(row.external_id))) / 1000,
    draft: median(rows.map((row) => row.approved_at - row.created_at)) / 1000,
    tap: quantile(taps, 0.95),
    taps: taps.length,
  };
}

/** Another seller's backlog of 10,000, and a study of theirs at every moment. Returns a check that both still go on. */
async function load(site) {
  const { app, sql, scope } = site;
  const workspaceId = await openWorkspace(app, OPERATOR, "Busy");
  const personId = await addPerson(app.db, { workspaceId, name: "Analyst", role: "analyst" }, { telegramId: 900 });
  const { id } = await site.openShop(next(10_000));
  await sql`update shops set workspace_id = ${workspaceId} where id = ${id}`;
  async function keepStudying() {
    if ((await sql`select from studies where state = 'running'`).length > 0) return;
    const { problems } = await startStudy(app, await draftStudy(app, { workspaceId, personId }, STUDY));
    if (problems.length > 0) throw new Error(JSON.stringify(problems));
  }
  scope.until(keepStudying, 1).catch((error) => scope.abort(error));
  await scope.until(async () => (await sql`select from model_calls where shop_id = ${id} limit 1`).length > 0, 0.2);
  await scope.until(async () => (await sql`select from model_calls where purpose = 'studies' limit 1`).length > 0, 0.2);
  return async () => {
    const [{ left }] =
      await sql`select count(*)::int as left from replies where shop_id = ${id} and due_at is not null`;
    if (left === 0) throw new Error("The backlog ran out before the measurement ended");
  };
}

async function measure(site, modelSeconds) {
  const managers = fork(new URL("managers.ts", import.meta.url));
  site.scope.own(managers, () => managers.disconnect());
  const [telegram] = await once(managers, "message");
  await site.openShop(next(HELD), { mode: "review" });
  const quiet = [];
  for (const _ of range(QUIET_SHOPS)) quiet.push(await site.openShop([]));
  await site.start("worker");
  await site.drained(HELD);
  await site.start("bot", telegram);
  site.thinking.seconds = modelSeconds;
  // The first taps compile the bot's code, which would flatter the ratio.
  managers.send({ seconds: 8 });
  await once(managers, "message");

  const idle = await watch(site, quiet, managers);
  const stillLoaded = await load(site);
  const loaded = await watch(site, quiet, managers);
  await stillLoaded();
  return { idle, loaded };
}

/** Instant models use up the cores, and slow ones the provider's slots. */
export async function fairness({ withInstallation, report }) {
  for (const [models, seconds] of Object.entries({ "Instant models": 0, "2 s models": 2 })) {
    const { idle, loaded } = await withInstallation({ POLL_INTERVAL_SECONDS: "1" }, (site) => measure(site, seconds));
    const pair = (name, digits, unit) =>
      `${loaded[name].toFixed(digits)} ${unit} against ${idle[name].toFixed(digits)} idle: ${(loaded[name] / idle[name]).toFixed(2)}×`;
    report(
      `${models}, a new review from posted to confirmed: ${pair("review", 1, "s")}`,
      loaded.review <= 2 * idle.review,
    );
    report(`${models}, of that from fetched to approved: ${pair("draft", 2, "s")}`);
    report(
      `${models}, a tap's 95th percentile: ${pair("tap", 0, "ms")}, over ${loaded.taps} and ${idle.taps} taps`,
      loaded.tap <= 3 * idle.tap,
    );
  }
}
