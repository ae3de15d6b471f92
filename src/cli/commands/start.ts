import { createLogger } from "../logger.ts";
import { type Role, startService, stopSignal } from "../service.ts";
import { environment, parseSettings } from "../settings.ts";

export async function start({ role }: { role: Role }): Promise<void> {
  const settings = parseSettings(environment());
  const log = createLogger(settings.logLevel);
  const signalled = stopSignal(settings.shutdownSeconds, log);
  const service = await startService(settings, role, log);
  await signalled;
  await service.stop();
  log.info("stopped");
}
