import { countBy } from "es-toolkit";
import pLimit from "p-limit";
import { EXPIRY_WARNING_SECONDS } from "../../app/replies/polling/poll-feed.ts";
import { type ExaminedShop, presentAccess } from "../../app/shops/examine.ts";
import type { Vault } from "../../app/vault.ts";
import type { Counters } from "../../domain/counters.ts";
import { type MarketplaceName, MESSAGE_KINDS } from "../../domain/marketplace.ts";
import { type AlertTopic, UNREADABLE_TOPICS } from "../../domain/shops.ts";
import { secondsSince } from "../../domain/time.ts";
import { type Access, reads, TokenRefused } from "../../domain/tokens.ts";
import { alertLines } from "../../wording/alerts.ts";
import { readingsLine } from "../../wording/case-readings.ts";
import { en } from "../../wording/en/index.ts";
import { refusedText, warningLines } from "../../wording/tokens.ts";
import { about, attempt, broken, type Finding, ok, skipped, type Verdict, warning } from "./finding.ts";
import type { Usable } from "./settings.ts";

const AT_ONCE = 8;
const NEW_TOKEN = "Enter a new token on the shop's screen in the bot, or with `otklik shop token`.";

const NEEDS_UPGRADE: readonly AlertTopic[] = ["retired", ...UNREADABLE_TOPICS];
const UPGRADE = "Upgrade Otklik and restart it. If this is the latest release, report this finding to its authors.";

const reachFix = (marketplace: MarketplaceName) =>
  `Check that this machine can reach the marketplace, and ${marketplace.toUpperCase()}_API_URL if it is set.`;

function refusalVerdict({ marketplace, refusal }: TokenRefused): Verdict {
  const detail = refusedText(en, marketplace, refusal);
  if (refusal !== "unreachable") return broken(detail, refusal === "contract" ? null : NEW_TOKEN);
  const pace = marketplace === "wildberries" ? " Wildberries allows three checks in 30 seconds." : "";
  return broken(detail, reachFix(marketplace) + pace);
}

function accessVerdicts(marketplace: MarketplaceName, access: Access): Verdict[] {
  const { warnings, expiresAt } = access;
  const notes = warningLines(en, marketplace, warnings).join(" ");
  const useless =
    warnings.some((note) => note.startsWith("api_")) || !MESSAGE_KINDS.some((kind) => reads(access, kind));
  if (useless) return [broken(notes)];
  const verdicts = notes ? [warning(notes)] : [];
  if (expiresAt && secondsSince(expiresAt) > -EXPIRY_WARNING_SECONDS) {
    verdicts.push(warning(`The token expires on ${expiresAt.toISOString().slice(0, 10)}.`, NEW_TOKEN));
  }
  return verdicts;
}

function troubleVerdicts(troubles: ExaminedShop["troubles"]): Verdict[] {
  // The token's own verdicts already report these two topics.
  const met = troubles.filter(({ topic }) => topic !== "token_expiring" && topic !== "drafts_only");
  return met.map(({ topic, detail }) => {
    const report = `The workers report: ${alertLines(en, topic, detail).join(" ")}`;
    return NEEDS_UPGRADE.includes(topic) ? broken(report, UPGRADE) : warning(report);
  });
}

interface ShopMeans extends Usable {
  /** The workers' own where there is a Redis, so that these calls keep to the same rate limits. */
  counters: Counters;
  vault?: Vault;
}

async function checkShop(shop: ExaminedShop, means: ShopMeans, seconds: number): Promise<Verdict[]> {
  const { marketplace, accountId, sealedToken, troubles } = shop;
  if (!sealedToken) return [ok("Fed by files only.")];
  if (means.spoilt(marketplace)) return [skipped("Its marketplace has a bad setting.")];
  if (!means.vault?.opens(sealedToken)) return [skipped("Its token could not be decrypted.")];

  const token = means.vault.open(sealedToken);
  const origin = means.settings.options.origins[marketplace];
  const credentials = { token, origin, clientId: accountId ?? undefined, counters: means.counters };
  return attempt(seconds, reachFix(marketplace), async () => {
    try {
      const access = await presentAccess(marketplace, credentials);
      const warnings = access.warnings.filter((note) => note !== "no_sales" || means.settings.options.salesSync);
      const verdicts = [...accessVerdicts(marketplace, { ...access, warnings }), ...troubleVerdicts(troubles)];
      const reading = means.settings.options.pollsCases ? shop.reading : ({ chats: "off", claims: "off" } as const);
      const [line, states] = [readingsLine(reading), Object.values(reading)];
      if (states.includes("failing")) return [...verdicts, warning(line)];
      if (verdicts.length === 0) return [ok(`The marketplace accepts the token. ${line}`)];
      return states.includes("reading") ? [...verdicts, ok(line)] : verdicts;
    } catch (error) {
      if (error instanceof TokenRefused) return [refusalVerdict(error)];
      throw error;
    }
  });
}

export async function checkShops(shops: ExaminedShop[], means: ShopMeans, seconds: number): Promise<Finding[]> {
  if (shops.length === 0) {
    return about("shop", [warning("There are no shops.", "Send /start to the bot, or run `otklik shop add`.")]);
  }
  const namesakes = countBy(shops, ({ name }) => name);
  const findings = await pLimit(AT_ONCE).map(shops, async (shop) => {
    const subject = namesakes[shop.name] === 1 ? shop.name : `${shop.name} (workspace ${shop.workspaceId})`;
    return about("shop", await checkShop(shop, means, seconds), subject);
  });
  return findings.flat();
}
