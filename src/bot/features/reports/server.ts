import type { Backend } from "../../../app/app.ts";
import { SERVER_TROUBLE } from "../../../app/operations/monitoring/server-troubles.ts";
import type { Features } from "../../features.ts";

/** What admins are told of the machine that Otklik runs on. */
export function serverFeature(_app: Backend, features: Features): void {
  features.notice(SERVER_TROUBLE, async ({ t, member }, content) => {
    function words(): string {
      switch (content.trouble) {
        case "disk_low":
          return t.server.diskLow(content.megabytes);
        case "disk_full":
          return t.server.diskFull;
        case "clock_set_back":
          return t.server.clockSetBack(content.minutes);
        case "backup_failed":
          return t.server.backupFailed(content.why);
      }
    }
    return member.admin ? { body: `⚠️ ${words()}` } : undefined;
  });
}
