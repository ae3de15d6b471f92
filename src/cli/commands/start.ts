import { refuseIfServed } from "../../db/embedded/store.ts";
import { createLogger } from "../../service/logger.ts";
import type { Role } from "../../service/service.ts";
import { environment, parseSettings } from "../../service/settings.ts";
import { stopSignal } from "../../service/stop-signal.ts";

/** Where the pages are served when there is no bot and no HTTP_PORT. */
const PAGES = {
  port: 8420,
  host: "127.0.0.1",
  orFreePort: true,
  metricsToken: undefined,
  dashboardPassword: undefined,
};

export async function start({ role }: { role: Role }): Promise<void> {
  const settings = parseSettings(environment());
  const log = createLogger(settings.logLevel);
  const signalled = stopSignal(settings.shutdownSeconds, log);
  if (!settings.servers) await refuseIfServed(settings.dataDir);
  const { startService } = await import("../../service/service.ts");
  const isBrowserOnly = role !== "worker" && !settings.telegram;
  const service = await startService(
    isBrowserOnly ? { ...settings, http: settings.http ?? PAGES } : settings,
    role,
    log,
  );
  if (isBrowserOnly) await (await import("../welcome.ts")).printFirstLink(service.app);
  await signalled;
  await service.stop();
  log.info("stopped");
}
