import { setFlagsFromString } from "node:v8";
import { compact } from "es-toolkit";
import { OPERATOR } from "../../app/access/actor.ts";
import { settleHeld } from "../../app/analytics/sales/doubles.ts";
import { quietDays } from "../../app/analytics/sales/file-coverage.ts";
import { allHoldings, clearSales, shopHoldings } from "../../app/analytics/sales/holdings.ts";
import { HasBadRows, importSalesFile } from "../../app/analytics/sales/import.ts";
import type { FeedState } from "../../app/analytics/sales/sync-feeds.ts";
import { shopNamed } from "../../app/shops/find-shop.ts";
import { totalLines } from "../../domain/sales/line.ts";
import { UserError } from "../../domain/user-error.ts";
import { withApp } from "../../service/runtime.ts";
import { FileProblem } from "../../tables/file-problem.ts";
import { en } from "../../wording/en/index.ts";
import { countsText, coverageLine, heldText, outcomeLines, warningLines } from "../../wording/sales-imports.ts";
import { print, printJson } from "../output.ts";

const PROGRESS_LINES = 100_000;
const NO_RETURNS_HINT = "Import the returns too or, if there were none, this file again with --no-returns.";
const SCHEMES_HINT = "Import the last report for these days, or the only one, with --all-schemes.";
const HELD_HINT = "Say which with `otklik sales settle same` or `otklik sales settle other`.";

interface ImportFlags {
  shop: string;
  from?: string;
  to?: string;
  skipBad?: boolean;
  allSchemes?: boolean;
  /** False with `--no-returns`. */
  returns?: boolean;
  json?: boolean;
}

function progress(): (lines: number) => void {
  let told = 0;
  return (lines) => {
    if (lines - told < PROGRESS_LINES) return;
    told = lines;
    console.error(`Stored ${lines.toLocaleString("en")} lines…`);
  };
}

export async function importFile(path: string, flags: ImportFlags): Promise<void> {
  const { shop, from, to, skipBad, allSchemes, returns, json } = flags;
  if (!from !== !to) throw new UserError("Give both --from and --to, or neither.");
  const period = from && to ? { from, to } : undefined;
  if (period && period.from > period.to) throw new UserError("--from is after --to.");
  // Left alone, V8 lets garbage grow to four times the live heap, and a million lines peak at over 450 MB.
  setFlagsFromString("--heap-growing-percent=20");
  const imported = await withApp((app) =>
    importSalesFile(app, OPERATOR, shop, path, {
      skipBad,
      allSchemes,
      period,
      noReturns: returns === false,
      onProgress: progress(),
    }),
  ).catch((error) => {
    if (!(error instanceof HasBadRows) || skipBad) throw error;
    throw new UserError(`${error.message}\nMend them, or add --skip-bad to import the rest.`);
  });
  const warnings = warningLines(en, imported);
  for (const warning of warnings) console.error(warning);
  const { bad, differing, coverage, held, underWay, returnsUnlisted, schemesUnknown, ...counts } = imported;
  if (held) console.error(HELD_HINT);
  const hints = [quietDays(imported) && NO_RETURNS_HINT, schemesUnknown && SCHEMES_HINT];
  if (!json) return print(...outcomeLines(en, imported), ...compact(hints));
  printJson({
    ...counts,
    under_way: underWay,
    returns_unlisted: returnsUnlisted,
    differing: differing.count,
    differing_rows: differing.first.map(({ number }) => number),
    bad: bad.count,
    bad_rows: bad.first.map(({ place, problem }) => ({ row: place.number, cause: new FileProblem(problem).message })),
    coverage: { sales: coverage.sale, returns: coverage.return },
    schemes_unknown: schemesUnknown,
    unmatched: held ?? null,
  });
}

const FEED_STATES: Record<FeedState["state"], string> = {
  ok: "up to date",
  loading: "loading",
  no_access: "the token has no access to it",
  failing: "failing, and will be tried again; the log says why",
  off: "off, by SALES_SYNC",
};

export async function status({ json }: { json?: boolean }): Promise<void> {
  const shops = await withApp((app) => allHoldings(app, OPERATOR));
  if (shops.length === 0 && !json) print("There are no shops. Add one with `otklik shop add`.");
  for (const shop of shops) {
    const { name, timeZone, sales, returns, underWay, cancelled, coverage, held, unfinished, feeds } = shop;
    if (json) {
      const days = { sales: coverage.sale, returns: coverage.return };
      const states = Object.fromEntries(feeds.map(({ feed, state }) => [feed, state]));
      printJson({
        name,
        time_zone: timeZone,
        sales,
        returns,
        under_way: underWay,
        cancelled,
        coverage: days,
        feeds: states,
        unmatched: held ?? null,
        unfinished,
      });
      continue;
    }
    print(
      `${name} (${timeZone})`,
      `  ${countsText(en, shop)}`,
      `  ${coverageLine(en, "sale", coverage.sale)}`,
      `  ${coverageLine(en, "return", coverage.return)}`,
      ...feeds.map(({ feed, state }) => `  Feed ${feed}: ${FEED_STATES[state]}`),
      ...(held ? [`  ! ${heldText(en, held)} ${HELD_HINT}`] : []),
      ...unfinished.map(
        (file) =>
          `  ! "${file}" is running or was cut off. Until it ends, sales get no answers. If it was cut off, run it again.`,
      ),
    );
  }
}

export async function settle(word: "same" | "other", options: { shop: string }): Promise<void> {
  const lines = await withApp(async (app) =>
    settleHeld(app, OPERATOR, (await shopNamed(app, OPERATOR, options.shop)).id, word),
  );
  print(lines > 0 ? en.salesFiles.settled[word](lines) : "No line of that shop is held.");
}

export async function clear(options: { shop: string; yes?: boolean }): Promise<void> {
  await withApp(async (app) => {
    const shop = await shopNamed(app, OPERATOR, options.shop);
    const lines = totalLines(await shopHoldings(app, OPERATOR, shop.id));
    const what = `every sale and return of "${shop.name}" (lines: ${lines.toLocaleString("en")})`;
    const refetched = shop.sealedToken ? " The marketplace's own are fetched again, as far back as it keeps them." : "";
    if (!options.yes) throw new UserError(`This would delete ${what}.${refetched} Add --yes to do it.`);
    await clearSales(app, OPERATOR, shop.id);
    print(`Deleted ${what}.${refetched}`);
  });
}
