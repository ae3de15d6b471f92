import type { Logger } from "pino";
import { DEFAULT_SHUTDOWN_SECONDS } from "./settings.ts";

/**
 * Resolves on SIGTERM or SIGINT. Call it before starting, so that a signal during start-up is not fatal. Work that is
 * cut off stays due, so a stop that drags on is ended by force.
 */
export function stopSignal(graceSeconds = DEFAULT_SHUTDOWN_SECONDS, log?: Logger): Promise<void> {
  const force = () => {
    log?.warn({ graceSeconds }, "stopped by force; unfinished work stays due");
    process.exit(0);
  };
  return new Promise((resolve) => {
    const stop = () => {
      log?.info("stopping");
      setTimeout(force, graceSeconds * 1000).unref();
      resolve();
    };
    process.on("SIGTERM", stop).on("SIGINT", stop);
  });
}
