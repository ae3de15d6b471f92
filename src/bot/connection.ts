import type { Agent } from "node:http";
import type { ApiClientOptions, Transformer } from "grammy";
import { HttpsProxyAgent } from "https-proxy-agent";
import { SocksProxyAgent } from "socks-proxy-agent";
import type { Backend } from "../app/app.ts";

export interface WebhookSettings {
  url: string;
  secret: string;
}

export interface TelegramSettings {
  token: string;
  apiRoot?: string;
  proxyUrl?: string;
  /** Without it the bot polls. */
  webhook?: WebhookSettings;
  /** Hastens the pace, for a Telegram stand-in that has no flood limits. */
  speed?: number;
}

/** How long an answer may take beyond a long poll's own wait. grammY's default is 500 seconds. */
const TIMEOUT_SECONDS = 15;
export const LONG_POLL_SECONDS = 25;
const SLOW_METHODS = ["getUpdates", "sendDocument"];

function agentFor(proxyUrl: string): Agent {
  return proxyUrl.startsWith("socks") ? new SocksProxyAgent(proxyUrl) : new HttpsProxyAgent(proxyUrl);
}

/** grammY ignores HTTPS_PROXY, so the proxy has a setting of its own. */
export function clientOptions({ apiRoot, proxyUrl }: TelegramSettings): ApiClientOptions {
  const timeoutSeconds = LONG_POLL_SECONDS + TIMEOUT_SECONDS;
  return { apiRoot, timeoutSeconds, baseFetchConfig: proxyUrl ? { agent: agentFor(proxyUrl) } : undefined };
}

/**
 * Gives every call a deadline of our own, since one through a stalled proxy is reported to outlive grammY's, and logs
 * outages, which grammY retries in silence.
 */
export function supervise({ log, stopping }: Backend): Transformer {
  let reachable = true;
  return async (call, method, payload, signal) => {
    const seconds = TIMEOUT_SECONDS + (SLOW_METHODS.includes(method) ? LONG_POLL_SECONDS : 0);
    let timer: NodeJS.Timeout | undefined;
    const deadline = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`Telegram did not answer ${method}`)), seconds * 1000).unref();
    });
    try {
      const result = await Promise.race([call(method, payload, signal), deadline]);
      if (!reachable) log.info("Telegram is reachable again");
      reachable = true;
      return result;
    } catch (error) {
      if (reachable && !stopping.aborted) log.warn("Telegram is unreachable; automatic replies go on without it");
      reachable = false;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  };
}
