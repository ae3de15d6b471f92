import { and, eq } from "drizzle-orm";
import { retry } from "es-toolkit";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { addPerson, personIdOf } from "../../src/app/access/identities.ts";
import { shopMutation } from "../../src/app/access/use-case.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { changeSettings } from "../../src/app/knowledge/voice/settings.ts";
import { addShop, replaceToken } from "../../src/app/onboarding/manage-shops.ts";
import { chatsOwed } from "../../src/bot/store/outbox.ts";
import { currentRevision } from "../../src/db/queries/replies.ts";
import { editors, queuePlaces } from "../../src/db/schema/inbox.ts";
import { members } from "../../src/db/schema/people.ts";
import { replies, revisions } from "../../src/db/schema/replies.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { inputRequests, summaries } from "../../src/db/schema/telegram.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { startTelegram } from "../../src/sandbox/telegram/server.ts";
import { createLogger } from "../../src/service/logger.ts";
import { startService } from "../../src/service/service.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { expectNoDepartures } from "../sandbox/spec-check.ts";
import { inChat } from "./chat.ts";
import { startCheckedMarketplaces } from "./marketplaces.ts";
import { freshStore } from "./store.ts";
import { passTime } from "./time.ts";

const ADMIN = { id: 501, name: "Вера", started: true };

/** The real service, in this process, with every outside service replaced by its stand-in over HTTP. */
class Rig {
  log = "";
  #opened = 0;

  /** `marketplaces` are those whose traffic is checked against their documents. The `role` "bot" runs no workers. */
  async start({
    env = {},
    telegram = true,
    marketplaces = ["wildberries"],
    floodLimits = false,
    speed,
    openrouter,
    role = "all",
  }) {
    this.role = role;
    this.speed = speed ?? (floodLimits ? 1 : 100);
    this.marketplaces = await startCheckedMarketplaces(marketplaces);
    this.models = await startModels();
    this.telegram = await startTelegram({ floodLimits, speed: this.speed });
    this.admin = inChat(this.telegram.user(ADMIN));
    this.env = {
      ...(await freshStore()),
      ...this.models.vendorSettings,
      ...(openrouter && this.models.openrouterSettings),
      ...(telegram && { TELEGRAM_BOT_TOKEN: this.telegram.token }),
      TELEGRAM_API_ROOT: this.telegram.url,
      TELEGRAM_ADMIN_IDS: `${ADMIN.id}`,
      ...this.marketplaces.settings,
      POLL_INTERVAL_SECONDS: "1",
      UNDO_SECONDS: "0",
      DAILY_BACKUPS: "0",
      // When a test makes time pass, a sync would take the faults that it planned for replies.
      SALES_SYNC: "off",
      HISTORY_SYNC: "off",
      CHATS_AND_CLAIMS: "off",
      ...env,
    };
    await this.restart();
  }

  async restart(changes = {}) {
    await this.service?.stop();
    Object.assign(this.env, changes);
    const log = createLogger("debug", {
      write: (line) => {
        this.log += line;
      },
    });
    const settings = parseSettings(this.env);
    if (settings.telegram) settings.telegram.speed = this.speed;
    this.service = await startService(settings, this.role, log);
    this.app = this.service.app;
    this.admin.personId = await personIdOf(this.app.db, { telegramId: ADMIN.id });
  }

  async stop() {
    await this.service?.stop();
    await Promise.all([this.marketplaces, this.models, this.telegram].map((server) => server?.close()));
  }

  /** A sandbox shop that Otklik is connected to. `stock` fills it first. */
  async openShop(mode, { marketplace = "wildberries", stock = () => {}, backlog = "all", ...options } = {}) {
    const name = `Магазин ${++this.#opened}`;
    const shop = this.marketplaces[marketplace].openShop({ name, callsPerSecond: 1000, ...options });
    await stock(shop);
    const { token, clientId } = shop;
    const { id } = await addShop(this.app, OPERATOR, {
      name,
      marketplace,
      mode,
      backlog,
      credentials: { token, clientId },
    });
    return Object.assign(shop, { id });
  }

  renewToken(shop) {
    return replaceToken(this.app, OPERATOR, shop.name, { token: shop.renewToken() });
  }

  /** Sets any part of a shop's voice in one step, with no preview. */
  setVoice(shop, voice, actor = OPERATOR) {
    const change = shopMutation("manage", (app, by, own) => changeSettings(app, by, own, () => voice));
    return change(this.app, actor, shop.id);
  }

  /** Our row for a marketplace item, with its newest revision. */
  async replyTo(item) {
    const [row] = await this.app.db
      .select()
      .from(replies)
      .leftJoin(revisions, currentRevision)
      .where(and(eq(replies.externalId, item.id), eq(replies.kind, item.kind)));
    return row && { ...row.replies, draft: row.revisions, reasons: row.revisions?.flags.map(({ kind }) => kind) };
  }

  async reaches(item, state) {
    await expect.poll(async () => (await this.replyTo(item))?.state).toBe(state);
    return this.replyTo(item);
  }

  /** Makes time pass for one reply, whose current step becomes due. */
  async age(item, seconds) {
    const then = new Date(Date.now() - seconds * 1000);
    await this.app.db.update(replies).set({ stateSince: then, dueAt: then }).where(eq(replies.externalId, item.id));
  }

  /** Makes time pass for everything that is stored. */
  pass(seconds) {
    return passTime(this.app.db, seconds);
  }

  /** Waits until the bot owes nobody a message. */
  async delivered() {
    await expect.poll(() => chatsOwed(this.app)).toEqual([]);
  }

  /** A new member: of the admin's workspace, or of the one with this id. Their `id` is Telegram's. */
  async hire(role, { name = role, shops = null, workspaceId } = {}) {
    const id = 600 + ++this.#opened;
    workspaceId ??= await defaultWorkspaceId(this.app.db);
    const member = { name, role, workspaceId, shopIds: shops?.map((shop) => shop.id) };
    const personId = await this.app.db.transaction((tx) => addPerson(tx, member, { telegramId: id }));
    return Object.assign(inChat(this.telegram.user({ id, name, started: true })), { workspaceId, personId });
  }

  message(...texts) {
    return this.admin.message(...texts);
  }

  shows(message, text) {
    return this.admin.shows(message, text);
  }
}

/** One rig for a file. Each test opens its own shops, which are removed after it unless `keepShops`. */
export function useRig(options = {}) {
  const rig = new Rig();
  beforeAll(() => rig.start(options));
  afterAll(() => rig.stop());
  afterEach(async () => {
    rig.models.script = () => undefined;
    rig.models.calls.length = 0;
    rig.telegram.clearFaults();
    // The bot and the workers are still running, and Postgres may end a deadlock with them by failing the clean-up.
    await retry(
      async () => {
        if (!options.keepShops) await rig.app.db.delete(shops);
        await rig.app.db.delete(members).where(eq(members.admin, false));
      },
      { retries: 3, shouldRetry: (error) => error.cause?.code === "40P01" },
    );
    for (const table of [summaries, queuePlaces, inputRequests, editors]) await rig.app.db.delete(table);
  });
  expectNoDepartures(() => rig.marketplaces.takeSpecProblems());
  return rig;
}
