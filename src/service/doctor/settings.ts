import { omitBy } from "es-toolkit";
import { closestMatch } from "leven";
import type { MarketplaceName } from "../../domain/marketplace.ts";
import type { ProviderName } from "../../domain/models/catalogue.ts";
import { UserError } from "../../domain/user-error.ts";
import { parseSettings, SETTING_NAMES, type Settings } from "../settings.ts";
import { about, broken, type Finding, ok, type Verdict, warning } from "./finding.ts";

/**
 * The settings that stand or fall together. Were only the bad one left out, its default would take its place: a
 * mistyped relay would send the key to the vendor's own host, and a mistyped DATABASE_URL would open another store.
 */
const GROUPS = {
  stores: /^(DATA_DIR|DATABASE_URL|REDIS_\w+)$/,
  key: /ENCRYPTION_KEY$/,
  telegram: /^TELEGRAM_/,
  mail: /^SMTP_/,
  yandex: /^YANDEX_(?!MARKET_)/,
  cloudru: /^CLOUDRU_/,
  own: /^LLM_/,
  openrouter: /^OPENROUTER_/,
  wildberries: /^WILDBERRIES_/,
  ozon: /^OZON_/,
  yandex_market: /^YANDEX_MARKET_/,
} satisfies Record<"stores" | "key" | "telegram" | "mail" | ProviderName | MarketplaceName, RegExp>;
type Group = keyof typeof GROUPS;

export interface Usable {
  settings: Settings;
  /** Whether a group was left out for a bad setting, so that nothing may be tried with it. */
  spoilt(group: Group): boolean;
}

type Source = Record<string, string | undefined>;

/** The environment holds other programs' settings too, so only a name close to an unset one of ours is suspect. */
function misspelt(source: Source): Verdict[] {
  const unset = SETTING_NAMES.filter((name) => !source[name]);
  return Object.keys(source).flatMap((name) => {
    const meant =
      source[name] && !SETTING_NAMES.includes(name) && closestMatch(name.toUpperCase(), unset, { maxDistance: 2 });
    return meant ? warning(`${name} is not a setting, and is ignored.`, `Did you mean ${meant}?`) : [];
  });
}

/** Reports each bad setting, and gives the rest, so that the checks which don't need it can run. */
export function checkSettings(source: Source, earlier: string[] = []): Usable & { findings: Finding[] } {
  const named = earlier.flatMap((problem) => problem.match(/\b[A-Z]+(?:_[A-Z]+)+\b/g) ?? []);
  const spoiltGroups = Object.values(GROUPS).filter((group) => named.some((name) => group.test(name)));
  const isBad = (name: string) => named.includes(name) || spoiltGroups.some((group) => group.test(name));
  try {
    const settings = parseSettings(omitBy(source, (_, name) => isBad(name)));
    const problems = earlier.map((problem) => broken(`${problem}.`, "Correct it in .env or the environment."));
    problems.push(...misspelt(source));
    return {
      settings,
      spoilt: (group) => spoiltGroups.includes(GROUPS[group]),
      findings: about("settings", problems.length > 0 ? problems : [ok("All are valid.")]),
    };
  } catch (error) {
    const listed = error instanceof UserError ? (error.message.match(/(?<=^ {2}).+/gm) ?? []) : [];
    const fresh = listed.filter((problem) => !earlier.includes(problem));
    if (fresh.length === 0) throw error;
    return checkSettings(source, [...earlier, ...fresh]);
  }
}
