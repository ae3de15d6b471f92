import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { OPERATOR } from "../../app/access/actor.ts";
import type { Backend } from "../../app/app.ts";
import { changeMode } from "../../app/knowledge/voice/settings.ts";
import { addShop, type NewShop, replaceToken } from "../../app/onboarding/manage-shops.ts";
import { resumeAsOperator } from "../../app/replies/publishing/pause.ts";
import { shopNamed } from "../../app/shops/find-shop.ts";
import { listShops } from "../../app/shops/list-shops.ts";
import { changeShop } from "../../app/shops/shop-settings.ts";
import type { MarketplaceName } from "../../domain/marketplace.ts";
import { LONGEST_SHOP_NAME, type Mode, shopName } from "../../domain/shops.ts";
import { type Access, bareToken, type TokenRefusal, TokenRefused } from "../../domain/tokens.ts";
import { UserError } from "../../domain/user-error.ts";
import { withApp } from "../../service/runtime.ts";
import { readingsLine } from "../../wording/case-readings.ts";
import { en } from "../../wording/en/index.ts";
import { refusedText, warningLines } from "../../wording/tokens.ts";

const HINTS: Partial<Record<TokenRefusal, string>> = {
  client_id: " Give it with --client-id.",
  connected: " To change that shop's token, use `otklik shop token`.",
};

function explain(error: unknown): never {
  if (!(error instanceof TokenRefused)) throw error;
  throw new UserError(refusedText(en, error.marketplace, error.refusal) + (HINTS[error.refusal] ?? ""));
}

/** On standard input and unechoed, because arguments show in the process list and the shell's history. */
async function readToken(): Promise<string> {
  let typed: string;
  if (process.stdin.isTTY) {
    process.stderr.write("Paste the shop's token (it will not be shown) and press Enter: ");
    const silence = new Writable({ write: (_chunk, _encoding, done) => done() });
    const lines = createInterface({ input: process.stdin, output: silence, terminal: true });
    lines.on("SIGINT", () => process.exit(130));
    typed = await lines.question("");
    lines.close();
    process.stderr.write("\n");
  } else {
    typed = await text(process.stdin);
  }
  const token = bareToken(typed);
  if (token) return token;
  throw new UserError("Give the shop's token alone, as one line on standard input: otklik shop … < token.txt");
}

function report(marketplace: MarketplaceName, { expiresAt, warnings }: Access): void {
  if (expiresAt) console.log(`The token expires on ${expiresAt.toISOString().slice(0, 10)}.`);
  for (const line of warningLines(en, marketplace, warnings)) console.error(`Warning: ${line}`);
}

const MODE_NOTES: Record<Mode, string> = {
  review: "every reply waits for your approval",
  praise: "clean replies to positive reviews are published, and the rest wait for you",
  auto: "every clean reply is published, and flagged ones wait for you",
};

export async function add(options: Omit<NewShop, "credentials"> & { token: boolean; clientId?: string }) {
  const name = shopName(options.name);
  if (!name) throw new UserError(`--name must be one line of 1 to ${LONGEST_SHOP_NAME} characters.`);
  const credentials = options.token ? { token: await readToken(), clientId: options.clientId } : undefined;
  const { access, paused } = await withApp((app) => addShop(app, OPERATOR, { ...options, name, credentials })).catch(
    explain,
  );
  if (!access) return console.log(`Added "${name}", a shop fed by files only.`);
  console.log(`Added "${name}" in ${options.mode} mode: ${MODE_NOTES[options.mode]}.`);
  if (paused)
    console.log("Publishing is paused, in this shop too. To start it, send /resume to the bot or run `otklik resume`.");
  if (options.backlog === "none") console.log("Only reviews and questions written from now on will be answered.");
  report(options.marketplace, access);
}

export async function token({ name, clientId }: { name: string; clientId?: string }): Promise<void> {
  const credentials = { token: await readToken(), ...(clientId && { clientId }) };
  const { marketplace, access } = await withApp((app) => replaceToken(app, OPERATOR, name, credentials)).catch(explain);
  console.log(`Replaced the token of "${name}".`);
  report(marketplace, access);
}

function withShop<Result>(name: string, use: (app: Backend, shopId: number) => Promise<Result>): Promise<Result> {
  return withApp(async (app) => use(app, (await shopNamed(app, OPERATOR, name)).id));
}

export async function mode({ name, mode }: { name: string; mode: Mode }): Promise<void> {
  await withShop(name, (app, id) => changeMode(app, OPERATOR, id, mode));
  console.log(`"${name}" is in ${mode} mode: from now on ${MODE_NOTES[mode]}.`);
}

export async function resume(): Promise<void> {
  const resumed = await withApp((app) => resumeAsOperator(app, OPERATOR));
  if (resumed.length === 0) console.log("Publishing is not paused in the default workspace.");
  for (const { name, mode } of resumed) console.log(`Resumed "${name}" in ${mode} mode: ${MODE_NOTES[mode]}.`);
}

export async function zone({ name, timeZone }: { name: string; timeZone: string }): Promise<void> {
  const { timeZone: set } = await withShop(name, (app, id) => changeShop(app, OPERATOR, id, { timeZone }));
  console.log(
    `The days of "${name}" go by ${set}. If that is another time, days from files are not covered until you import them again.`,
  );
}

export async function ratings({ name, answer }: { name: string; answer: "on" | "off" }): Promise<void> {
  await withShop(name, (app, id) => changeShop(app, OPERATOR, id, { archivedRatings: answer === "on" }));
  console.log(
    `"${name}" ${answer === "on" ? "answers" : "leaves alone"} the ratings with no text that Wildberries archives.`,
  );
}

export async function list({ json }: { json?: boolean }): Promise<void> {
  const shops = await withApp((app) => listShops(app, OPERATOR));
  if (shops.length === 0 && !json) console.log("There are no shops. Add one with `otklik shop add`.");
  for (const { name, marketplace, mode, paused, polledAt, tokenExpiresAt, alerts, replies, reading } of shops) {
    const states = Object.fromEntries(replies.map(({ state, count }) => [state, count]));
    if (json) {
      const times = { polled_at: polledAt, token_expires_at: tokenExpiresAt };
      console.log(JSON.stringify({ name, marketplace, mode, paused, ...times, alerts, replies: states, ...reading }));
      continue;
    }
    console.log(
      `${name} (${marketplace}, ${mode} mode), ${polledAt ? `polled ${polledAt.toISOString()}` : "not polled"}`,
    );
    if (paused) console.log("  ! Publishing is paused. `otklik resume` starts it.");
    for (const { state, count } of replies) console.log(`  ${state}: ${count}`);
    console.log(`  ${readingsLine(reading)}`);
    for (const topic of alerts) console.log(`  ! ${en.alerts[topic]}`);
  }
}
