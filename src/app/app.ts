import type { Logger } from "pino";
import type { Db } from "../db/database.ts";
import type { Counters } from "../domain/counters.ts";
import type { Mailer } from "../domain/mail.ts";
import type { MarketplaceName } from "../domain/marketplace.ts";
import type { ModelGateway } from "../models/gateway.ts";
import type { Vault } from "./vault.ts";

/** Each queue's job names one row: a feed, a reply, a shop or a chat. */
export const QUEUE_NAMES = [
  "setup",
  "erase",
  "poll",
  "draft",
  "publish",
  "case_poll",
  "chat_draft",
  "claim_summary",
  "case_send",
  "trust",
  "voice_sample",
  "deliver",
  "file",
  "transfer",
  "expire",
  "index",
  "sales",
  "history",
  "catalogue",
  "ask",
  "trial",
  "study",
  "learn",
  "edits",
] as const;
export type QueueName = (typeof QUEUE_NAMES)[number];

export interface Wakeup {
  id: number;
  /** Its place in its shop's line. Without one it goes first. */
  place?: number;
}

/** What use cases and background work are given. */
export interface App {
  db: Db;
  counters: Counters;
  gateway: ModelGateway;
  /** Absent unless SMTP is set up. */
  mailer?: Mailer;
  vault: Vault;
  log: Logger;
  /** Hurries work that is already due in the database. If the call is lost, the next sweep finds the work. */
  wake(queue: QueueName, id: number): void;
  stopping: AbortSignal;
  options: {
    adminIds: readonly number[];
    hasBot: boolean;
    pollIntervalSeconds: number;
    modelWaitMinutes: number;
    undoSeconds: number;
    keepTextsDays: number;
    salesSync: boolean;
    /** The public address of the pages. */
    webUrl?: string;
    /** Whether a shop's history is loaded as soon as it is connected. */
    historySync: boolean;
    /** Whether chats and return claims are read. */
    pollsCases: boolean;
    /** The models on OpenRouter that are offered for studies. */
    studyModels: readonly string[];
    origins: Partial<Record<MarketplaceName, string>>;
  };
}

/** What a front end is given. It has no store, so it reaches data only by calling use cases. */
export type Backend = Pick<App, "log" | "counters" | "wake" | "stopping">;
