import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { OPERATOR } from "../app/access/actor.ts";
import { defaultOwner } from "../app/access/default-owner.ts";
import { createSignInLink } from "../app/access/sign-in-links.ts";
import { syncCatalogue } from "../app/models/sync.ts";
import { addShop } from "../app/onboarding/manage-shops.ts";
import { modelRoutes } from "../db/schema/models.ts";
import type { Mode } from "../domain/shops.ts";
import { UserError } from "../domain/user-error.ts";
import { startMarketplaces } from "../sandbox/marketplaces/all.ts";
import { startModels } from "../sandbox/models/server.ts";
import { pastReviews } from "../sandbox/page/buyers.ts";
import { gatherCast, SELLER_ID } from "../sandbox/page/chat-api.ts";
import { addWaitingCases } from "../sandbox/page/demo-cases.ts";
import { stockDemoHistory } from "../sandbox/page/demo-history.ts";
import { addWaitingBuyers, stockDemoShop } from "../sandbox/page/demo-shop.ts";
import { startDemoPage } from "../sandbox/page/server.ts";
import { startTelegram } from "../sandbox/telegram/server.ts";
import { loadDemoKnowledge } from "./demo-knowledge.ts";
import { loadDemoSales } from "./demo-sales.ts";
import { createLogger } from "./logger.ts";
import { startService } from "./service.ts";
import { environment, parseSettings } from "./settings.ts";
import { stopSignal } from "./stop-signal.ts";

const BRAND = "Тёплый дом";
const STUDY_MODELS = "sim-north/guide,sim-south/scout,sim-west/expert,sim-north/hasty,sim-south/careful";

function openShops(marketplaces: Awaited<ReturnType<typeof startMarketplaces>>, name: string) {
  // The demo polls sixty times as often as usual, which would spend the published limits and leave none for sending.
  const raised = { callsPerSecond: 50 };
  return [
    marketplaces.wildberries.openShop({ name, ...raised }),
    marketplaces.ozon.openShop({ name: `${name} на Ozon` }),
    marketplaces.yandex_market.openShop({ name: `${name} на Маркете`, ids: "small", ...raised }),
  ];
}

/** The real bot and workers on a throwaway store. Marketplaces are always stand-ins, so nothing real is published. */
export async function demo({ mode, fresh }: { mode: Mode; fresh?: boolean }): Promise<void> {
  const given = { ...environment(), DATABASE_URL: undefined, REDIS_URL: undefined };
  const real = parseSettings(given);
  if (real.telegram && real.options.adminIds.length === 0) {
    throw new UserError("With TELEGRAM_BOT_TOKEN, set TELEGRAM_ADMIN_IDS too, so that the demo's cards reach you.");
  }
  const signalled = stopSignal();
  const cleanUps: (() => Promise<void>)[] = [];
  const started = <Part extends { close(): Promise<void> }>(part: Part): Part => {
    cleanUps.unshift(() => part.close());
    return part;
  };

  try {
    console.error("Starting the demo, which takes about ten seconds…");
    const dataDir = await mkdtemp(join(tmpdir(), "otklik-demo-"));
    cleanUps.unshift(() => rm(dataDir, { recursive: true, force: true }));
    const marketplaces = started(await startMarketplaces());
    const models = Object.values(real.providers).some(Boolean)
      ? undefined
      : started(await startModels({ realNames: false }));
    const telegram = real.telegram ? undefined : started(await startTelegram());

    const settings = parseSettings({
      LOG_LEVEL: "warn",
      ...given,
      DATA_DIR: dataDir,
      DAILY_BACKUPS: "0",
      HTTP_PORT: "0",
      HTTP_HOST: undefined,
      WEB_URL: undefined,
      SMTP_URL: undefined,
      TELEGRAM_WEBHOOK_URL: undefined,
      // The stand-ins have only the orders of chats and claims, and would have two years recorded as empty.
      SALES_SYNC: "off",
      HISTORY_SYNC: "on",
      POLL_INTERVAL_SECONDS: "2",
      ...marketplaces.settings,
      ...(models && {
        LLM_BASE_URL: models.ownUrl,
        LLM_MODEL: "simulated",
        ...models.cloudruSettings,
        ...models.openrouterSettings,
        STUDY_MODELS,
      }),
      ...(telegram && {
        TELEGRAM_BOT_TOKEN: telegram.token,
        TELEGRAM_API_ROOT: telegram.url,
        TELEGRAM_PROXY_URL: undefined,
        TELEGRAM_ADMIN_IDS: `${SELLER_ID}`,
      }),
    });
    const cast = telegram ? gatherCast(telegram) : null;
    const service = await startService(settings, "all", createLogger(settings.logLevel));
    cleanUps.unshift(service.stop);

    if (models) {
      // The simulated assistants know the demo's brand, and the rivals that the page names.
      models.openrouter.brands = models.openrouter.brands.with(0, { name: BRAND, domain: "teplydom.example" });
      await service.app.db.update(modelRoutes).set({ models: ["own:simulated", "cloudru:sim-north/steady"] });
      await syncCatalogue(service.app);
    }

    const connected = fresh ? [] : openShops(marketplaces, BRAND);
    for (const [index, shop] of connected.entries()) {
      stockDemoShop(shop);
      stockDemoHistory(shop);
      const credentials = { token: shop.token, clientId: "clientId" in shop ? String(shop.clientId) : undefined };
      const { name, marketplace } = shop;
      const { id } = await addShop(service.app, OPERATOR, { name, marketplace, mode, backlog: "all", credentials });
      await loadDemoKnowledge(service.app, id);
      // Only now, or their drafts would be written without the knowledge.
      if (index === 0) {
        addWaitingCases(shop);
        addWaitingBuyers(shop);
      }
      await loadDemoSales(service.app.db, id, index);
    }
    // Only now, or the welcome would ask for a first shop.
    if (!fresh) cast?.seller.send("/start");
    const spare = openShops(marketplaces, "Уютный угол");
    for (const shop of spare) {
      stockDemoShop(shop);
      for (const review of pastReviews()) shop.addReview(review);
    }

    const port = real.http?.port ?? 0;
    const signInLink = async () => createSignInLink(service.app, await defaultOwner(service.app, OPERATOR));
    const simulatedModel = models !== undefined;
    const page = await startDemoPage({ port, cast, connected, spare, simulatedModel, signInLink }).catch(
      (error: NodeJS.ErrnoException) => {
        throw error.syscall === "listen"
          ? new UserError(`Could not listen on HTTP_PORT ${port}: ${error.code}`)
          : error;
      },
    );
    started(page);
    console.log(`Open ${page.url}`);
    console.log(
      `Model: ${models ? "simulated" : "yours"}. Telegram: ${telegram ? "simulated" : "yours"}. Ctrl+C stops.`,
    );
    await signalled;
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
