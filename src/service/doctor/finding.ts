import { TimeoutError, withTimeout } from "es-toolkit";
import { UserError } from "../../domain/user-error.ts";
import { summarise } from "../logger.ts";

/** Only `broken` fails the command. `skipped` is a check that another's failure made impossible. */
type Status = "ok" | "warning" | "broken" | "skipped";

export interface Verdict {
  status: Status;
  detail: string;
  fix: string | null;
}

export interface Finding extends Verdict {
  check:
    | "settings"
    | "postgres"
    | "redis"
    | "embedded"
    | "disk"
    | "clock"
    | "backups"
    | "key"
    | "telegram"
    | "webhook"
    | "mail"
    | "model"
    | "shop";
  /** The model or shop, where a check has several. */
  subject: string | null;
}

export const ok = (detail: string): Verdict => ({ status: "ok", detail, fix: null });
export const skipped = (detail: string): Verdict => ({ status: "skipped", detail, fix: null });
export const warning = (detail: string, fix: string | null = null): Verdict => ({ status: "warning", detail, fix });
export const broken = (detail: string, fix: string | null = null): Verdict => ({ status: "broken", detail, fix });

export function about(check: Finding["check"], verdicts: Verdict[], subject: string | null = null): Finding[] {
  return verdicts.map((verdict) => ({ check, subject, ...verdict }));
}

/** Drizzle and `fetch` both wrap the error that has the code. */
export function codeOf(error: unknown): string {
  const { type, code, cause } = summarise(error);
  return cause?.code ?? code ?? type;
}

/** An error's own message can quote a URL with its password, so only its code is shown. */
export function causeOf(error: unknown): string {
  return error instanceof UserError ? error.message : `Failed with ${codeOf(error)}.`;
}

/** Runs one check. Whatever it throws, and its silence, become a verdict with `fix`, so that the others go on. */
export async function attempt(seconds: number, fix: string, check: () => Promise<Verdict[]>): Promise<Verdict[]> {
  try {
    return await withTimeout(check, seconds * 1000);
  } catch (error) {
    return [broken(error instanceof TimeoutError ? `No answer in ${seconds} s.` : causeOf(error), fix)];
  }
}
