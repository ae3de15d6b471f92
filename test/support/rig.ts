import { and, eq } from "drizzle-orm";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { addShop, replaceToken } from "../../src/app/shops/manage-shops.ts";
import { createLogger } from "../../src/cli/logger.ts";
import { startService } from "../../src/cli/service.ts";
import { parseSettings } from "../../src/cli/settings.ts";
import { currentRevision } from "../../src/db/queries/replies.ts";
import { replies, revisions } from "../../src/db/schema/replies.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { startTelegram } from "../../src/sandbox/telegram/server.ts";
import { startCheckedMarketplaces } from "./marketplaces.ts";
import { freshStore } from "./store.ts";

const ADMIN = { id: 501, name: "Вера", started: true };

/** The real service, in this process, with every outside service replaced by its stand-in over HTTP. */
class Rig {
  log = "";
  #opened = 0;

  /** `marketplaces` are those whose traffic is checked against their documents. */
  async start({ env = {}, telegram = true, marketplaces = ["wildberries"] }) {
    this.marketplaces = await startCheckedMarketplaces(marketplaces);
    this.models = await startModels();
    this.telegram = await startTelegram();
    this.admin = this.telegram.user(ADMIN);
    this.env = {
      ...(await freshStore()),
      ...this.models.vendorSettings,
      ...(telegram && { TELEGRAM_BOT_TOKEN: this.telegram.token }),
      TELEGRAM_API_ROOT: this.telegram.url,
      TELEGRAM_ADMIN_IDS: `${ADMIN.id}`,
      ...this.marketplaces.settings,
      POLL_INTERVAL_SECONDS: "1",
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
    this.service = await startService(parseSettings(this.env), "all", log);
    this.app = this.service.app;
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
    const { id } = await addShop(this.app, { name, marketplace, mode, backlog, credentials: { token, clientId } });
    return Object.assign(shop, { id });
  }

  renewToken(shop) {
    return replaceToken(this.app, shop.name, { token: shop.renewToken() });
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

  /** Waits for the newest message from the bot that has all these texts. */
  async message(...texts) {
    const find = () =>
      this.admin.messages().findLast(({ fromBot, text }) => fromBot && texts.every((part) => text.includes(part)));
    await expect.poll(find).toBeDefined();
    return find();
  }

  /** Waits until this very message has the text. */
  async shows({ id }, text) {
    const current = () => this.admin.messages().find((message) => message.id === id);
    await expect.poll(() => current()?.text).toContain(text);
    return current();
  }
}

/** One rig for a file. Each test opens its own shops, which are removed after it. */
export function useRig(options = {}) {
  const rig = new Rig();
  beforeAll(() => rig.start(options));
  afterAll(() => rig.stop());
  afterEach(async () => {
    rig.models.script = () => undefined;
    rig.models.calls.length = 0;
    rig.telegram.clearFaults();
    await rig.app.db.delete(shops);
    expect(rig.marketplaces.takeSpecProblems()).toEqual([]);
  });
  return rig;
}
