import type { Backend } from "../../../app/app.ts";
import { SERVER_TROUBLE } from "../../../app/operations/monitoring/server-troubles.ts";
import { serverText } from "../../../wording/alarms.ts";
import type { Features } from "../../features.ts";

/** What admins are told of the machine that Otklik runs on. */
export function serverFeature(_app: Backend, features: Features): void {
  features.notice(SERVER_TROUBLE, ({ t, member }, content) =>
    member.admin ? { body: `⚠️ ${serverText(t, content)}` } : undefined,
  );
}
