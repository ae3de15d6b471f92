import { refuseIfServed } from "../../db/embedded/store.ts";
import { createLogger } from "../logger.ts";
import type { Role } from "../service.ts";
import { environment, parseSettings } from "../settings.ts";
import { stopSignal } from "../stop-signal.ts";

export async function start({ role }: { role: Role }): Promise<void> {
  const settings = parseSettings(environment());
  const log = createLogger(settings.logLevel);
  const signalled = stopSignal(settings.shutdownSeconds, log);
  if (!settings.servers) await refuseIfServed(settings.dataDir);
  const { startService } = await import("../service.ts");
  const service = await startService(settings, role, log);
  await signalled;
  await service.stop();
  log.info("stopped");
}
