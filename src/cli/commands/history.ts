import { OPERATOR } from "../../app/access/actor.ts";
import { loadHistory } from "../../app/replies/history/schedule.ts";
import { historyStatus } from "../../app/replies/history/status.ts";
import { ownShops, shopNamed } from "../../app/shops/find-shop.ts";
import { importHistoryFile } from "../../app/uploads/history-job.ts";
import { UserError } from "../../domain/user-error.ts";
import { withApp } from "../../service/runtime.ts";
import { en } from "../../wording/en/index.ts";
import { importLines, summaryLines } from "../../wording/shop-history.ts";
import { print, printJson } from "../output.ts";

export async function load({ shop }: { shop: string }): Promise<void> {
  const outcome = await withApp(async (app) => loadHistory(app, OPERATOR, (await shopNamed(app, OPERATOR, shop)).id));
  if (outcome === "no_token") {
    throw new UserError(`"${shop}" has no token. Import the cabinet's export with \`otklik history import\`.`);
  }
  print(
    outcome === "started" ? `The history of "${shop}" is queued.` : `The history of "${shop}" is loading already.`,
    "It loads while `otklik start` runs, and `otklik history status` shows how far it has come.",
  );
}

export async function importFile(path: string, { shop, json }: { shop: string; json?: boolean }): Promise<void> {
  const outcome = await withApp((app) => importHistoryFile(app, OPERATOR, shop, path));
  if (json) printJson(outcome);
  else print(...importLines(en, outcome));
}

export function status({ json }: { json?: boolean }): Promise<void> {
  return withApp(async (app) => {
    const shops = await ownShops(app, OPERATOR);
    if (shops.length === 0 && !json) print("There are no shops. Add one with `otklik shop add`.");
    for (const { id, name } of shops) {
      const found = await historyStatus(app, OPERATOR, id);
      const lines = [en.shopHistory.states[found.state], ...summaryLines(en, found)];
      if (json) printJson({ name, ...found });
      else print(name, ...lines.map((line) => `  ${line}`));
    }
  });
}
