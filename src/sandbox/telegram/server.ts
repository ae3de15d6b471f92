import { randomBytes } from "node:crypto";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { deliveredStatus, dropConnection, hangUpSignal, hasJsonType, NO_RESPONSE, parseJson } from "../connection.ts";
import { type ExchangeListener, reportExchanges } from "../exchange.ts";
import { FaultPlan, faultTimes } from "../fault-plan.ts";
import { listen } from "../listen.ts";
import { ApiError, badRequest, tooManyRequests } from "./api-error.ts";
import { Files } from "./files.ts";
import { FloodControl } from "./flood.ts";
import { SandboxGroup } from "./group.ts";
import { Menus } from "./menus.ts";
import { callMethod } from "./methods.ts";
import { parseMultipart } from "./multipart.ts";
import { Taps } from "./taps.ts";
import { UpdateQueue } from "./updates.ts";
import { SandboxUser, userOptions } from "./user.ts";
import { Webhook } from "./webhook.ts";
import type { World } from "./world.ts";

const BOT = { id: 7_000_000_001, is_bot: true, first_name: "Otklik", username: "otklik_sandbox_bot" };

const faultRule = z.strictObject({
  /** Left out, the fault strikes any method, `getUpdates` included. */
  method: z.string().optional(),
  /** "error" is a 502 with nothing done. */
  fault: z.enum(["flood", "error", "disconnect_after"]),
  times: faultTimes,
  retryAfter: z.int().positive().default(1),
});
type FaultRule = z.output<typeof faultRule>;

export interface SandboxTelegram {
  /** grammY's `apiRoot`. */
  url: string;
  token: string;
  /** The bot's, as in a t.me link. */
  username: string;
  /** Creates the user, or returns the one who already has this id. */
  user(options: z.input<typeof userOptions>): SandboxUser;
  group(title: string, options?: { forum?: boolean }): SandboxGroup;
  /** Status 0 means that no response was given, as for a poll that is still waiting. */
  calls: { method: string; payload: unknown; status: number }[];
  webhook: Pick<Webhook, "port" | "answersToLose" | "deliveries">;
  fail(rule: z.input<typeof faultRule>): void;
  clearFaults(): void;
  close(): Promise<void>;
}

function refusal(c: Context, { code, message, parameters }: ApiError): Response {
  return c.json({ ok: false, error_code: code, description: message, parameters }, code);
}

async function readPayload(c: Context): Promise<unknown> {
  const boundary = /^multipart\/form-data;\s*boundary="?([^";]+)/i.exec(c.req.header("content-type") ?? "")?.[1];
  if (boundary) return parseMultipart(Buffer.from(await c.req.arrayBuffer()), boundary);
  const body = await c.req.text();
  if (body === "") return {};
  return hasJsonType(c) ? parseJson(body) : undefined;
}

async function respond(c: Context, world: World, method: string, payload: unknown, rule?: FaultRule) {
  if (rule?.fault === "flood") return refusal(c, tooManyRequests(rule.retryAfter));
  if (rule?.fault === "error") return refusal(c, new ApiError(502, "Bad Gateway"));
  if (payload === undefined) return refusal(c, badRequest("only JSON and multipart bodies are emulated"));
  try {
    return c.json({ ok: true, result: await callMethod(world, method, payload, hangUpSignal(c)) });
  } catch (error) {
    if (error instanceof ApiError) return refusal(c, error);
    throw error;
  } finally {
    if (rule?.fault === "disconnect_after") dropConnection(c);
  }
}

export async function startTelegram(
  options: { port?: number; floodLimits?: boolean; speed?: number; onExchange?: ExchangeListener } = {},
): Promise<SandboxTelegram> {
  const token = `${BOT.id}:${randomBytes(26).toString("base64url")}`;
  const updates = new UpdateQueue();
  const flood = options.floodLimits === false ? undefined : new FloodControl(options.speed);
  const world: World = {
    bot: BOT,
    chats: new Map(),
    updates,
    webhook: new Webhook(updates),
    taps: new Taps(updates),
    files: new Files(),
    menus: new Menus(),
    flood,
  };
  const users = new Map<number, SandboxUser>();
  const faults = new FaultPlan<FaultRule>();
  const calls: SandboxTelegram["calls"] = [];

  const app = new Hono()
    .use(async (c, next) => {
      // Hono keeps a body in the form first asked for, and as text an upload would be spoilt.
      await c.req.arrayBuffer();
      await next();
    })
    .use(reportExchanges(options.onExchange))
    .get("/file/:bot/:path{.+}", (c) => {
      const bytes = c.req.param("bot") === `bot${token}` ? world.files.download(c.req.param("path")) : undefined;
      return bytes ? c.body(new Uint8Array(bytes)) : c.notFound();
    })
    .on(["GET", "POST"], "/:bot/:method", async (c) => {
      const { bot, method } = c.req.param();
      if (bot !== `bot${token}`) return refusal(c, new ApiError(401, "Unauthorized"));
      const call = { method, payload: await readPayload(c), status: NO_RESPONSE };
      calls.push(call);
      const rule = faults.take((candidate) => (candidate.method ?? method) === method);
      c.res = await respond(c, world, method, call.payload, rule);
      call.status = deliveredStatus(c);
      return c.res;
    })
    .notFound((c) => refusal(c, new ApiError(404, "Not Found")));
  const server = await listen(app, options.port);

  return {
    url: server.url,
    token,
    username: BOT.username,
    calls,
    webhook: world.webhook,
    user(input) {
      const profile = userOptions.parse(input);
      const user = users.get(profile.id) ?? new SandboxUser(world, profile);
      users.set(user.id, user);
      return user;
    },
    group: (title, kind) => new SandboxGroup(world, title, kind),
    fail: (rule) => faults.add(faultRule.parse(rule)),
    clearFaults: () => faults.clear(),
    close() {
      world.webhook.delete();
      world.taps.abandon();
      return server.close();
    },
  };
}
