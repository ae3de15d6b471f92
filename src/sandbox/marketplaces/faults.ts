import { once } from "node:events";
import type { Context, Next } from "hono";
import { z } from "zod";
import { dropConnection, hangUpSignal } from "../connection.ts";
import { faultTimes } from "../fault-plan.ts";

export const faultRule = z.strictObject({
  on: z.enum(["write", "read", "any"]),
  fault: z.enum(["throttle", "error_before", "error_after", "disconnect_after", "false_success", "refuse", "hang"]),
  times: faultTimes,
});

export type FaultRule = z.output<typeof faultRule>;
export type Fault = FaultRule["fault"];
export type Access = "read" | "write";

export function strikes(rule: FaultRule, access: Access): boolean {
  if (rule.fault === "false_success" && access === "read") return false;
  return rule.on === "any" || rule.on === access;
}

/** How one marketplace words each failure. */
export interface FaultResponses {
  throttled(c: Context): Response;
  serverError(c: Context): Response;
  refused(c: Context): Response;
}

/** Runs the handler, or not, as the fault demands. A false success is left to the handler, which must save nothing. */
export async function runWithFault(c: Context, next: Next, fault: Fault | undefined, responses: FaultResponses) {
  switch (fault) {
    case "throttle":
      c.res = responses.throttled(c);
      return;
    case "refuse":
      c.res = responses.refused(c);
      return;
    case "error_before":
      c.res = responses.serverError(c);
      return;
    case "hang": {
      const hungUp = hangUpSignal(c);
      if (!hungUp.aborted) await once(hungUp, "abort");
      c.res = responses.serverError(c);
      return;
    }
    case "error_after":
      await next();
      c.res = responses.serverError(c);
      return;
    case "disconnect_after":
      await next();
      dropConnection(c);
      return;
    default:
      await next();
  }
}

interface Distortions {
  reshape: ((json: string, path: string) => string) | undefined;
  clockLagMs: number;
}

/** Applies the shop's simulated format change and clock lag to a finished response. */
export async function distort(c: Context, { reshape, clockLagMs }: Distortions): Promise<void> {
  if (reshape && c.res.status === 200) c.res = new Response(reshape(await c.res.text(), c.req.path), c.res);
  if (clockLagMs) c.res.headers.set("Date", new Date(Date.now() - clockLagMs).toUTCString());
}
