import { and, eq, isNotNull, sql } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { openWorkspace } from "../../src/app/access/manage-workspaces.ts";
import { removeMember, seenMembership } from "../../src/app/access/memberships.ts";
import { ANSWERED } from "../../src/app/analytics/analyst/asks.ts";
import { SPIKE_FOUND } from "../../src/app/analytics/reports/spikes.ts";
import { WORST_OF_WEEK } from "../../src/app/analytics/reports/subscriptions.ts";
import { EDIT_REPEATED } from "../../src/app/knowledge/learning/repeated-edits.ts";
import { notify } from "../../src/app/notices/notices.ts";
import { TRIAL_PART } from "../../src/app/onboarding/setup/setups.ts";
import { tellOfServer } from "../../src/app/operations/monitoring/server-troubles.ts";
import { skip } from "../../src/app/replies/decisions.ts";
import { NOW } from "../../src/db/database.ts";
import { raiseAlert, resolveAlerts } from "../../src/db/queries/alerts.ts";
import { facts } from "../../src/db/schema/facts.ts";
import { fileJobs } from "../../src/db/schema/files.ts";
import { proposals } from "../../src/db/schema/learning.ts";
import { mailboxes, mailCodes, mailedItems } from "../../src/db/schema/mail.ts";
import { notices } from "../../src/db/schema/notices.ts";
import { telegramAccounts } from "../../src/db/schema/people.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { subscriptions, watch } from "../../src/db/schema/reports.ts";
import { trialDrafts } from "../../src/db/schema/setups.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { checkMail } from "../../src/service/doctor/mail.ts";
import { checkSettings } from "../../src/service/doctor/settings.ts";
import { smtpOptions } from "../../src/service/mailer.ts";
import { useApi } from "../support/api.ts";
import { review } from "../support/messages.ts";
import { useRig } from "../support/rig.ts";
import { SMTP_PASSWORD, useSmtp } from "../support/smtp.ts";
import { originOf, WEB } from "../support/web.ts";
import { seat } from "./access-attempts.ts";
import * as rows from "./access-rows.ts";

const smtp = await useSmtp();
const rig = useRig({ speed: 1e6, env: { ...WEB.env, ...smtp.settings } });
const api = useApi(rig);

const MARKER = "выхухоль";
const EVERYTHING = { urgent: true, alarms: true, digest: true };

/** A new member with a confirmed address, and their client of the API. */
async function reader(role, choices = {}, { telegram = true, ...hiring } = {}) {
  const person = await rig.hire(role, hiring);
  if (!telegram) await rig.app.db.delete(telegramAccounts).where(eq(telegramAccounts.personId, person.personId));
  const [client, address] = [await api.clientOf(person), `person${person.personId}@example.test`];
  await client.post("/notices/mail/code", { address, language: "ru" });
  await client.post("/notices/mail/confirm", { code: smtp.codeFor(address) });
  expect(await client.post("/notices/mail", choices)).toMatchObject({ mail: { address, ...choices } });
  return Object.assign(person, { client, address, news: () => smtp.to(address).slice(1) });
}

const itsMailbox = ({ personId }) => eq(mailboxes.personId, personId);
const mailboxOf = async (person) => (await rig.app.db.select().from(mailboxes).where(itsMailbox(person)))[0];

/** Waits until the person is owed a mail, cuts its wait short, and waits until it has been tried. */
async function nextMail(person) {
  await expect.poll(async () => (await mailboxOf(person)).dueAt).not.toBeNull();
  await rig.app.db
    .update(mailboxes)
    .set({ dueAt: NOW, failingSince: null })
    .where(and(itsMailbox(person), isNotNull(mailboxes.dueAt)));
  await expect.poll(() => mailboxOf(person).then(({ dueAt, failingSince }) => !dueAt || !!failingSince)).toBe(true);
  return person.news().at(-1);
}

function threaten(shop, more = {}) {
  const text = `Подам в суд, ${MARKER}\r\nBcc: stranger@example.test`;
  return rig.reaches(shop.addReview({ rating: 1, text, ...more }), "awaiting_approval");
}

const linksIn = ({ text }) => [...text.matchAll(/\?item=r(\d+)/g)].map(([, id]) => Number(id)).sort((a, b) => a - b);
const idsOf = (...items) => items.map(({ id }) => id).sort((a, b) => a - b);
const digestIsDue = ({ personId }) =>
  rig.app.db.update(subscriptions).set({ digestAt: NOW }).where(eq(subscriptions.personId, personId));

it("every route is guarded", async () => {
  const shop = await rig.openShop("review");
  await raiseAlert(rig.app.db, shop.id, "retired");
  const [who, owners] = [["analyst", "manager", "owner"], ["owner"]];
  await api.expectGuarded(
    "Notices",
    {
      listAlarms: { who, path: "/notices/alarms" },
      getNoticeSettings: { who, path: "/notices/settings" },
      chooseDigest: { who, path: "/notices/digest", body: { hour: 7 } },
      setWorkspaceTimeZone: { who: owners, path: "/notices/time-zone", body: { time_zone: "Asia/Omsk" } },
      setLinksOnly: { who: owners, path: "/notices/links-only", body: { links_only: true } },
      sendMailCode: { who, path: "/notices/mail/code", body: { address: "a@example.test", language: "ru" } },
      cancelMailCode: { who, path: "/notices/mail/code" },
      confirmMailCode: { who, path: "/notices/mail/confirm", body: { code: "123456" } },
      chooseMail: { who, path: "/notices/mail", body: { urgent: true } },
      removeMailbox: { who, path: "/notices/mail" },
    },
    new RegExp(shop.name),
  );
  expect(await api.owner.get("/notices/settings")).toMatchObject({
    time_zone: "Europe/Moscow",
    links_only: false,
    digest: { wanted: true, hour: 9 },
  });
  expect((await api.owner.get("/notices/alarms")).items).toMatchObject([{ lasts: true, title: `⚠️ ${shop.name}` }]);
});

describe("mail", () => {
  it("an address is confirmed by its code, which can be neither guessed nor sent without end", async () => {
    const client = await api.clientOf(await rig.hire("manager"));
    const send = (address) => client.post("/notices/mail/code", { address, language: "en" });
    const confirm = (code) => client.post("/notices/mail/confirm", { code });
    for (const bad of ["a@example.test, b@example.test", "a@example.test\r\nBcc: b@example.test", "a"]) {
      expect((await send(bad)).status).toBe(400);
    }
    expect((await send("nobody@example.test")).error).toBe("rejected");
    smtp.fault = "down";
    expect((await send("nina@example.test")).error).toBe("unavailable");
    smtp.fault = undefined;

    expect(await send("nina@example.test")).toMatchObject({ mail: null, unconfirmed_address: "nina@example.test" });
    expect((await client.post("/notices/mail", { urgent: true })).error).toBe("no_address");
    const code = smtp.codeFor("nina@example.test");
    const errors = [];
    for (let tries = 0; tries < 5; tries++) errors.push((await confirm(code === "000000" ? "000001" : "000000")).error);
    expect([...errors, (await confirm(code)).error]).toEqual([
      ...Array(4).fill("wrong_code"),
      "dead_code",
      "dead_code",
    ]);

    await send("nina@example.test");
    const confirmed = { mail: { address: "nina@example.test", language: "en" } };
    expect(await confirm(smtp.codeFor("nina@example.test"))).toMatchObject({ ...confirmed, unconfirmed_address: null });
    expect(await send("other@example.test")).toMatchObject(confirmed);
    await rig.app.db.update(mailCodes).set({ expiresAt: NOW });
    expect((await confirm(smtp.codeFor("other@example.test"))).error).toBe("dead_code");
    expect(await send("other@example.test")).toMatchObject({ status: 429, error: "too_often" });
  });

  it("what a person chose comes in one plain mail, once, with links and without a buyer's words", async () => {
    const [shop, other] = [await rig.openShop("review"), await rig.openShop("review")];
    const owner = await reader("owner", EVERYTHING);
    const manager = await reader("manager", { ...EVERYTHING, language: "en" }, { shops: [other] });
    const content = await reader("owner");
    const [first, second, elsewhere] = await Promise.all([threaten(shop), threaten(shop), threaten(other)]);
    await raiseAlert(rig.app.db, shop.id, "retired");
    await digestIsDue(owner);
    await owner.message("Итоги дня");

    const mail = await nextMail(owner);
    expect(mail).toMatchObject({ subject: "Otklik: срочное (3), оповещения (1), итоги дня", html: false });
    expect(linksIn(mail)).toEqual(idsOf(first, second, elsewhere));
    expect(mail.text).toContain(`Угроза судом или жалобой\n${originOf(rig)}/?item=r${first.id}`);
    expect(mail.text).toContain("срочных: 3");
    expect(JSON.stringify(mail)).not.toMatch(new RegExp(`${MARKER}|stranger`));
    expect(await nextMail(manager)).toMatchObject({ subject: "Otklik: urgent (1)" });

    expect((await manager.client.get("/notices/settings")).digest.wanted).toBe(true);

    const third = await threaten(shop);
    await resolveAlerts(rig.app.db, shop.id, ["retired"]);
    await expect.poll(async () => (await mailboxOf(owner)).dueAt - Date.now()).toBeGreaterThan(8 * 60_000);
    const next = await nextMail(owner);
    expect([next.subject, linksIn(next)]).toEqual(["Otklik: срочное (1), оповещения (1)", [third.id]]);
    expect(next.text).toContain("Площадка снова отвечает");
    expect([(await mailboxOf(content)).dueAt, content.news()]).toEqual([null, []]);

    const seen = seenMembership({ role: "manager", shopIds: [other.id] });
    expect(await removeMember(rig.app, owner, { personId: manager.personId, seen })).toBe("done");
    expect(await mailboxOf(manager)).toBeUndefined();
    await rig.app.db.delete(shops);
    expect(await rig.app.db.$count(mailedItems)).toBe(0);
  });

  it("in quiet hours only what is urgent is mailed", async () => {
    const shop = await rig.openShop("review");
    const hour = (new Date().getUTCHours() + 3) % 24;
    const owner = await reader("owner", { quiet: { from: hour, until: (hour + 2) % 24 } }, { telegram: false });
    await raiseAlert(rig.app.db, shop.id, "retired");
    await threaten(shop);
    expect((await nextMail(owner)).subject).toBe("Otklik: срочное (1)");
    await owner.client.post("/notices/mail", { quiet: null });
    expect((await nextMail(owner)).subject).toBe("Otklik: оповещения (1)");
  });

  it("mail takes over from an unreachable Telegram, and outlasts a restart and an outage of its own", async () => {
    const shop = await rig.openShop("review");
    const manager = await reader("manager");
    rig.telegram.fail({ fault: "error", times: Infinity });
    const [waiting, decided] = await Promise.all([threaten(shop), threaten(shop)]);
    expect((await manager.client.get("/notices/settings")).telegram).toBe("reachable");
    await expect.poll(() => rig.app.db.$count(telegramAccounts, isNotNull(telegramAccounts.failingSince))).toBe(2);
    await rig.pass(11 * 60);

    smtp.fault = "down";
    expect(await nextMail(manager)).toBeUndefined();
    await rig.restart();
    await expect.poll(() => rig.app.db.$count(watch, isNotNull(watch.telegramDownSince))).toBe(1);
    expect(await manager.client.get("/notices/settings")).toMatchObject({
      telegram: "unreachable",
      mail: { failing_since: expect.any(String) },
    });
    await skip(rig.app, manager, { replyId: decided.id, revision: decided.revision });
    smtp.fault = "lost_answer";
    const unsure = await nextMail(manager);
    smtp.fault = undefined;
    const mail = await nextMail(manager);
    expect([linksIn(mail), mail.messageId, manager.news().length]).toEqual([[waiting.id], unsure.messageId, 2]);

    rig.telegram.clearFaults();
    await expect
      .poll(() => manager.client.get("/notices/settings"))
      .toMatchObject({ telegram: "reachable", mail: { failing_since: null } });
    for (const form of [SMTP_PASSWORD, encodeURIComponent(SMTP_PASSWORD), manager.address]) {
      expect(rig.log).not.toContain(form);
    }
  });

  it("doctor signs in and sends nothing, and a password never crosses a network in the clear", async () => {
    const doctor = async (SMTP_URL) => {
      const usable = checkSettings({ ...smtp.settings, WEB_URL: "https://otklik.example.test", SMTP_URL });
      return [...usable.findings, ...(await checkMail(usable, 30))];
    };
    expect(await doctor(smtp.settings.SMTP_URL)).toMatchObject([{ status: "ok" }, { check: "mail", status: "ok" }]);
    const refused = await doctor(smtp.urlWith("wrong-secret"));
    expect(refused[1]).toMatchObject({ status: "broken", detail: expect.stringContaining("refuses") });
    const spoilt = await doctor("smtp://otklik:wrong-secret%@127.0.0.1:1");
    expect(spoilt).toMatchObject([{ status: "broken" }, { status: "skipped" }]);
    expect(JSON.stringify([refused, spoilt])).not.toContain("wrong-secret");
    expect(smtp.mails).toEqual([]);
    expect(smtpOptions("smtp://a:b@example.test")).toMatchObject({ port: 587, requireTLS: true, ignoreTLS: false });
  });
});

describe("with buyers' words kept out of Telegram", () => {
  /** A workspace whose every buyer has written the marker, with a fact and a proposal that repeat it. */
  async function markedWorkspace() {
    const { db } = rig.app;
    const workspaceId = await openWorkspace(rig.app, OPERATOR, "Свои");
    const shop = await rig.openShop("review");
    await db.update(shops).set({ workspaceId }).where(eq(shops.id, shop.id));
    const owner = await rig.hire("owner", { workspaceId });
    const at = { rig, workspaceId, shop, person: owner, word: "енот" };

    const urgent = await threaten(shop, { photos: 1 });
    await rig.reaches(shop.addReview({ rating: 5, text: `Отличный чайник, ${MARKER}` }), "awaiting_approval");
    const answered = await rows.answered(at);
    await db
      .update(replies)
      .set({ text: `Внутри ${MARKER}?` })
      .where(eq(replies.id, answered));
    const factId = await rows.fact(at);
    await db
      .update(facts)
      .set({ question: `Внутри ${MARKER}?` })
      .where(eq(facts.id, factId));
    const proposalId = await rows.proposal(at);
    await db
      .update(proposals)
      .set({ question: `Внутри ${MARKER}?`, sourceIds: [answered] })
      .where(eq(proposals.id, proposalId));
    await owner.message("Отличный чайник");
    await owner.message("Подам в суд");
    return { ...at, owner, urgent, factId, proposalId, chat: await seat(rig, owner) };
  }

  /** Each thing that comes unasked and quotes a buyer. */
  async function oweNotices({ owner, shop, urgent, factId, proposalId, ...at }) {
    const { db } = rig.app;
    const [to, mine] = [[owner.personId], { ...at, shop, person: owner }];
    const ratings = { low: 9, all: 10 };
    const products = [{ productId: urgent.productId, recent: ratings, before: ratings }];
    const setupId = await rows.setup("mode")(mine);
    await db.update(trialDrafts).set({ message: review({ text: MARKER }) });
    const found = { kind: "found", request: { words: "суд" }, shops: [], count: 1 };
    await notify(db, to, WORST_OF_WEEK, {});
    await notify(db, to, SPIKE_FOUND, { shopId: shop.id, products });
    await notify(db, to, EDIT_REPEATED, { shopId: shop.id, id: proposalId });
    await notify(db, to, TRIAL_PART, { setupId, part: 0 });
    await notify(db, to, ANSWERED, { askId: await rows.ask(found)(mine) });
    await db.update(facts).set({ doubtedAt: NOW }).where(eq(facts.id, factId));
    await rig.delivered();
  }

  const callsFrom = (start) => rig.telegram.calls.slice(start).filter(({ method }) => method !== "getUpdates");
  const marked = (calls) => calls.map((call) => JSON.stringify(call)).filter((call) => call.includes(MARKER));
  const buttonsIn = (calls) =>
    calls
      .flatMap(({ payload }) => payload?.reply_markup?.inline_keyboard?.flat() ?? [])
      .map((one) => one.callback_data);

  it("no command, button, notice or file brings them there, and cards become links", async () => {
    const at = await markedWorkspace();
    const { owner, chat, shop, urgent } = at;
    const commands = [...rig.service.features.commands.keys()].map((name) => `/${name}`);
    const texts = [...commands, "/search суд", "/ask Найди отзывы про суд"];

    /** Runs every command, and taps one button of each kind that is offered, on any screen that it leads to. */
    async function tryEverything(start) {
      for (const text of texts) await chat.send({ text });
      const tapped = new Set(["linksOnly", "language", "publish", "bulkYes", "skip", "snooze", "setupCancel"]);
      const untapped = () => buttonsIn(callsFrom(start)).find((data) => data && !tapped.has(data.split(":")[0]));
      for (let data = untapped(); data; data = untapped()) {
        tapped.add(data.split(":")[0]);
        await chat.send({ data });
      }
    }

    // The control: these do show the marker, and leave their buttons in the chat.
    const start = rig.telegram.calls.length;
    await oweNotices(at);
    expect(marked(callsFrom(start))).toHaveLength(6);
    for (const text of ["/queue", "/recent", "/search суд", "/knowledge", "/gaps", "/worst"]) {
      const from = rig.telegram.calls.length;
      await chat.send({ text });
      await expect.poll(() => marked(callsFrom(from)).length, { message: text }).toBeGreaterThan(0);
    }
    await chat.send({ text: "/export" });
    await chat.send({ text: "/learn" });
    owner.sendDocument({ name: "reviews.csv", bytes: `text;rating\nХороший ${MARKER};5\n` });
    await owner.message("reviews.csv", "строк");
    await rig.delivered();

    await owner.press(await owner.say("/notifications", "Уведомления"), "Не показывать слова");
    const hiddenFrom = rig.telegram.calls.length;
    await rig.app.db.update(fileJobs).set({ state: "drafting", dueAt: NOW, version: sql`version + 1` });
    await owner.message("Файлы и выгрузки", `${originOf(rig)}/files`);
    const fresh = await threaten(shop, { photos: 1 });
    await oweNotices(at);
    for (const { id } of [urgent, fresh]) {
      expect((await owner.message(`${originOf(rig)}/?item=r${id}`)).buttons).toEqual([]);
    }
    expect(owner.messages().filter(({ buttons }) => buttons.flat().some(({ data }) => /^edit:/.test(data)))).toEqual(
      [],
    );

    await tryEverything(start);
    await chat.send({ data: `publish:${urgent.id}:${urgent.revision}` });
    await chat.send({ text: "Спасибо!", request: { purpose: "edit", subject: { replyId: urgent.id, revision: 1 } } });
    await chat.send({ document: { name: "more.csv", bytes: `text;rating\n${MARKER};5\n` } });
    await rig.delivered();

    const calls = callsFrom(hiddenFrom);
    expect(marked(calls)).toEqual([]);
    const files = owner.messages().filter(({ fromBot, document }) => fromBot && document?.name.endsWith(".xlsx"));
    expect([
      files,
      calls.filter(({ payload }) => typeof payload?.photo === "string" && /^http/.test(payload.photo)),
    ]).toEqual([[], []]);
    const [after] = await rig.app.db.select().from(replies).where(eq(replies.id, urgent.id));
    expect([after.state, after.revision]).toEqual(["awaiting_approval", urgent.revision]);
    expect(rig.log).not.toContain("a Telegram update failed");

    const link = await owner.message(`/?item=r${fresh.id}`);
    await (await api.clientOf(owner)).post("/notices/links-only", { links_only: false });
    expect((await owner.shows(link, MARKER)).buttons).not.toEqual([]);
  });
});

it("with no bot, alarms and digests are mailed and listed, and unsent notices do not pile up", async () => {
  await rig.restart({ TELEGRAM_BOT_TOKEN: "" });
  await rig.openShop("review");
  const address = "admin@example.test";
  await api.owner.post("/notices/mail/code", { address, language: "en" });
  expect((await api.owner.post("/notices/mail/confirm", { code: smtp.codeFor(address) })).telegram).toBe("no_bot");
  const theirs = eq(notices.personId, rig.admin.personId);
  await tellOfServer(rig.app.db, { trouble: "backup_failed", why: "ENOSPC" });
  await digestIsDue(rig.admin);
  await expect.poll(() => rig.app.db.$count(notices, and(theirs, eq(notices.kind, "digest")))).toBe(1);

  const mail = await nextMail({ ...rig.admin, news: () => smtp.to(address) });
  expect(mail.subject).toBe("Otklik: alarms (1), daily digest");
  expect((await api.owner.get("/notices/alarms")).items).toContainEqual(
    expect.objectContaining({ lasts: false, text: expect.stringContaining("ENOSPC") }),
  );

  await rig.app.db.update(notices).set({ createdAt: sql`now() - interval '8 days'` });
  await rig.restart();
  await expect.poll(() => rig.app.db.$count(notices, and(theirs, isNotNull(notices.content)))).toBe(0);
  expect(await rig.app.db.$count(notices, and(theirs, eq(notices.kind, "digest")))).toBe(0);
});
