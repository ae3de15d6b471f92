import { type DestinationStream, type Logger, pino } from "pino";
import { DISK_FULL, meansFullDisk } from "../db/failures.ts";

/** Errors whose messages are known to hold no secret. Others can quote a query's parameters or a URL with a token. */
const SAFE_MESSAGES = new Set(["UserError", "MarketplaceError", "GrammyError"]);

interface ErrorSummary {
  type: string;
  message?: string;
  code?: string;
  /** The cause in words, where its code is known. */
  meaning?: string;
  at?: string[];
  cause?: ErrorSummary;
}

/** What is safe to log about an error: its type, its code and where it was thrown. */
export function summarise(error: unknown, depth = 0): ErrorSummary {
  if (!(error instanceof Error)) return { type: typeof error };
  if (SAFE_MESSAGES.has(error.name)) return { type: error.name, message: error.message };
  // The stack starts with the message, whose own lines could pass for frames.
  const stack = error.stack ?? "";
  const start = stack.indexOf(error.message);
  const frames = start < 0 ? [] : stack.slice(start + error.message.length).match(/(?<=^ {4}at ).+/gm);
  return {
    type: error.constructor.name,
    code: "code" in error && typeof error.code === "string" ? error.code : undefined,
    meaning: depth === 0 && meansFullDisk(error) ? DISK_FULL : undefined,
    at: frames?.slice(0, 6),
    cause: error.cause && depth < 3 ? summarise(error.cause, depth + 1) : undefined,
  };
}

/** JSON lines on standard error. Callers log ids and codes, never text. */
export function createLogger(level: string, destination: DestinationStream = process.stderr): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: summarise },
    },
    destination,
  );
}
