import { setTimeout as pause } from "node:timers/promises";
import { type Api, GrammyError } from "grammy";
import type { App } from "../app/app.ts";
import type { Work } from "../app/due-work.ts";
import { factView } from "../app/facts/manage-facts.ts";
import { cardView } from "../app/inbox/card-view.ts";
import { holdChat, languageOf, openChats } from "../app/inbox/chats.ts";
import { followMigration, loseGroup } from "../app/inbox/groups.ts";
import {
  forgetCard,
  nextOwed,
  type OwedAlert,
  type OwedCard,
  type OwedDoubt,
  recordAlert,
  recordCard,
  recordDoubt,
} from "../app/inbox/outbox.ts";
import { cardButtons } from "./cards/buttons.ts";
import { cardText } from "./cards/card-text.ts";
import { factCard } from "./cards/fact-text.ts";
import { MESSAGES, type Messages } from "./messages/index.ts";
import { isGroup, paceKey, paceSeconds } from "./pacing.ts";
import { asMessage, day, isUnchanged, lines } from "./screen.ts";

const RETRY_SECONDS = 3;
/** The person has blocked the bot or never started it. Their /start ends the wait early. */
const UNREACHABLE_SECONDS = 60;

export function deliveryWork(app: App, api: Api): Work {
  return {
    queue: "deliver",
    concurrency: 8,
    async due() {
      const owed = [];
      for (const id of await openChats(app)) if (await nextOwed(app, id)) owed.push({ id });
      return owed;
    },
    run: (chatId) => deliver(app, api, chatId),
  };
}

/** Sends a chat what it is owed, at the pace that Telegram allows for sends and edits together. */
async function deliver(app: App, api: Api, chatId: number): Promise<void> {
  const pace = paceKey(chatId);
  while (!app.stopping.aborted && (await openChats(app)).includes(chatId)) {
    const { msLeft } = await app.counters.get(pace);
    if (msLeft > 0) {
      await pause(msLeft + 1, undefined, { signal: app.stopping }).catch(() => {});
      continue;
    }
    const owed = await nextOwed(app, chatId);
    if (!owed) return;
    await app.counters.add(pace, paceSeconds(chatId));
    const t = MESSAGES[await languageOf(app, chatId)];
    try {
      if (owed.type === "card") await sendCard(app, api, t, chatId, owed);
      else if (owed.type === "alert") await tellAlert(app, api, t, chatId, owed);
      else await askToConfirm(app, api, t, chatId, owed);
    } catch (error) {
      app.log.warn({ chatId, err: error }, "a Telegram message is put off");
      await recover(app, chatId, error);
    }
  }
}

function recover(app: App, chatId: number, error: unknown): Promise<void> {
  if (!(error instanceof GrammyError) || error.error_code >= 500) return holdChat(app, chatId, RETRY_SECONDS);
  const { migrate_to_chat_id: movedTo, retry_after: wait } = error.parameters;
  if (movedTo) return followMigration(app, chatId, movedTo);
  const shutOut = error.error_code === 403 || /chat not found|not enough rights/.test(error.description);
  return shutOut && isGroup(chatId) ? loseGroup(app, chatId) : holdChat(app, chatId, wait ?? UNREACHABLE_SECONDS);
}

/** Sends the card of one revision, or edits the message that shows it. */
export async function sendCard(
  app: App,
  api: Api,
  t: Messages,
  chatId: number,
  { replyId, revision, messageId }: Omit<OwedCard, "type">,
) {
  const view = await cardView(app, replyId, revision);
  if (!view) return messageId === undefined ? undefined : forgetCard(app, chatId, messageId);
  const message = asMessage({ body: cardText(t, view), buttons: cardButtons(t, view) });

  if (messageId === undefined) {
    const sent = await api.sendMessage(chatId, ...message);
    return recordCard(app, { chatId, messageId: sent.message_id, replyId, revision }, view.version);
  }
  try {
    await api.editMessageText(chatId, messageId, ...message);
  } catch (error) {
    if (!(error instanceof GrammyError) || error.error_code !== 400 || error.parameters.migrate_to_chat_id) throw error;
    // Any other 400 means that this message is gone or can no longer be edited.
    if (!isUnchanged(error)) return forgetCard(app, chatId, messageId);
  }
  return recordCard(app, { chatId, messageId, replyId, revision }, view.version);
}

async function tellAlert(app: App, api: Api, t: Messages, chatId: number, alert: OwedAlert): Promise<void> {
  const { shop, topic, resolved, tokenExpiresAt } = alert;
  const date = topic === "token_expiring" && tokenExpiresAt ? ` (${day(tokenExpiresAt)})` : "";
  const text = resolved ? `✅ ${shop}\n${t.resolved[topic]}` : `⚠️ ${shop}${date}\n${t.alerts[topic]}`;
  await api.sendMessage(chatId, ...asMessage({ body: lines([text]) }));
  await recordAlert(app, chatId, alert);
}

async function askToConfirm(app: App, api: Api, t: Messages, chatId: number, doubt: OwedDoubt): Promise<void> {
  const fact = await factView(app, chatId, doubt.factId);
  if (fact) await api.sendMessage(chatId, ...asMessage(factCard(t, fact)));
  await recordDoubt(app, chatId, doubt);
}
