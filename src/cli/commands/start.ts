import { refuseIfServed } from "../../db/embedded/store.ts";
import { createLogger } from "../../service/logger.ts";
import type { Role } from "../../service/service.ts";
import { environment, parseSettings } from "../../service/settings.ts";
import { stopSignal } from "../../service/stop-signal.ts";

export async function start({ role }: { role: Role }): Promise<void> {
  const settings = parseSettings(environment());
  const log = createLogger(settings.logLevel);
  const signalled = stopSignal(settings.shutdownSeconds, log);
  if (!settings.servers) await refuseIfServed(settings.dataDir);
  const { startService } = await import("../../service/service.ts");
  const service = await startService(settings, role, log);
  await signalled;
  await service.stop();
  log.info("stopped");
}
