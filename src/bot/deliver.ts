import { GrammyError } from "grammy";
import { ZodError } from "zod";
import { unlessForbidden } from "../app/access/actor.ts";
import { identify } from "../app/access/sign-in.ts";
import type { Backend } from "../app/app.ts";
import { countOwnQueue, leaveQueue, returnItem, takeNextItem } from "../app/inbox/queue.ts";
import { factView } from "../app/knowledge/facts/read-facts.ts";
import type { Work } from "../app/work.ts";
import { MESSAGES, type Messages } from "../wording/messages.ts";
import { whole } from "../wording/numbers.ts";
import type { Features } from "./features.ts";
import { readerOf } from "./features.ts";
import { isGroup, type Pace } from "./pacing.ts";
import { keyboard, sendFiles } from "./screen.ts";
import { countShownIn, recordSummary } from "./store/announcements.ts";
import { chatSettings, holdChat } from "./store/chats.ts";
import { recordAlert, recordNotice, recordReach, recordRemoval } from "./store/deliveries.ts";
import { doubtsToTell, recordDoubts, recordShown } from "./store/doubts.ts";
import { viewOwed } from "./store/draft-cards.ts";
import { followMigration, loseGroup } from "./store/groups.ts";
import { linksOnlyTo } from "./store/links-only.ts";
import { chatsOwed, nextAwaited, nextUnasked, type Owed } from "./store/outbox.ts";
import { alertScreen } from "./views/alert-text.ts";
import { factScreen } from "./views/fact-text.ts";
import { waitingButton } from "./views/knowledge-buttons.ts";
import { topicLink } from "./views/links.ts";
import { queueOverview, queueSummary } from "./views/queue-text.ts";
import { editDraftCard, sendDraftCard, sendPhotos, sendScreen } from "./views/send-draft-card.ts";

const RETRY_SECONDS = 3;
/** The person has blocked the bot or never started it. Their /start ends the wait early. */
const UNREACHABLE_SECONDS = 60;

export function deliveryWork(app: Backend, features: Features, pace: Pace): Work {
  // During a stall the alarms deliver too, and two runs for one chat would each send the same message.
  const running = new Map<number, Promise<void>>();
  return {
    queue: "deliver",
    concurrency: 32,
    due: async () => (await chatsOwed(app)).map((id) => ({ id })),
    run(chatId) {
      const run = running.get(chatId) ?? deliver(app, features, pace, chatId).finally(() => running.delete(chatId));
      running.set(chatId, run);
      return run;
    },
  };
}

/** Sends a chat what it is owed. What nobody is waiting for goes only while the chat is idle. */
async function deliver(app: Backend, features: Features, pace: Pace, chatId: number): Promise<void> {
  while (!app.stopping.aborted) {
    const tap = pace.lastTap(chatId);
    const awaited = await nextAwaited(app, chatId);
    const owed = awaited ?? (await nextUnasked(app, chatId));
    if (!owed) return;
    if (!awaited && pace.msUntilIdle(chatId) > 0) {
      if (pace.lastTap(chatId) === tap) await pace.waitForIdle(chatId, app.stopping);
      continue;
    }
    try {
      await send(app, features, MESSAGES[(await chatSettings(app, chatId)).language], owed);
      await recordReach(app, chatId, { reached: true });
    } catch (error) {
      app.log.warn({ chatId, err: error }, "a Telegram message is put off");
      await recordReach(app, chatId, { reached: false });
      await recover(app, owed, error);
    }
  }
}

async function send(app: Backend, features: Features, t: Messages, owed: Owed): Promise<unknown> {
  const { api } = features;
  const to = { topicId: 0, ...owed };
  switch (owed.type) {
    case "edit":
      return editDraftCard(app, api, t, { ...owed, ...owed.act });
    case "card": {
      const view = await viewOwed(app, owed.act);
      return view && sendDraftCard(app, api, t, to, view);
    }
    case "next":
      return sendNextItem(app, features, t, owed);
    case "summary":
      await sendScreen(api, to, queueSummary(t, await countShownIn(app, to), owed.reminder, owed.casesUpTo !== null));
      return recordSummary(app, owed);
    case "alert":
      await sendScreen(api, to, alertScreen(t, owed), owed.quiet);
      return recordAlert(app, owed.chatId, owed.alertId, owed.resolved);
    case "doubt":
      return sendDoubts(app, features, t, owed);
    case "removal":
      // They may have been invited again meanwhile.
      if (!(await identify(app, { telegramId: owed.chatId })))
        await sendScreen(api, to, { body: t.people.removed(owed.removedBy) });
      return recordRemoval(app, owed.chatId);
    case "notice": {
      const reader = await readerOf(app, t, owed);
      // One that cannot be put into words must not hold up those behind it for ever.
      const screen =
        reader &&
        (await features.notices
          .get(owed.kind)?.(reader, owed.content)
          .catch((err) => {
            if (!(err instanceof ZodError)) throw err;
            app.log.error({ kind: owed.kind }, "dropped a notice that could not be read");
          }));
      if (screen) await sendFiles(api, owed.chatId, screen);
      if (screen) await sendScreen(api, to, screen);
      return recordNotice(app, owed.noticeId, owed.kind);
    }
  }
}

async function sendDoubts(app: Backend, { api }: Features, t: Messages, owed: Extract<Owed, { type: "doubt" }>) {
  const to = { chatId: owed.chatId, topicId: 0 };
  const ids = await doubtsToTell(app, owed.chatId);
  if (ids.length > 1) {
    const { summary, review } = t.knowledge.conflicts;
    await sendScreen(api, to, { body: summary(whole(t, ids.length)), buttons: keyboard([waitingButton(review)]) });
    return recordDoubts(app, owed.chatId, ids);
  }
  const reader = await readerOf(app, t, owed);
  const fact = reader && (await factView(app, reader.actor, ids[0] ?? 0).catch(unlessForbidden));
  const pages = await linksOnlyTo(app, owed);
  if (reader && fact) await sendScreen(api, to, pages ? topicLink(t, pages.url, "doubt") : factScreen(reader, fact));
  return fact ? recordShown(app, owed.chatId, fact) : recordDoubts(app, owed.chatId, ids);
}

/** Always a new message, so that a second tap lands on the old card and approves nothing unseen. */
async function sendNextItem(
  app: Backend,
  { api }: Features,
  t: Messages,
  { chatId, personId }: Extract<Owed, { type: "next" }>,
): Promise<void> {
  const [to, actor] = [{ chatId, topicId: 0 }, { personId }];
  const next = await takeNextItem(app, actor);
  const view = next && (await viewOwed(app, next));
  if (!view) {
    await sendScreen(api, to, await queueOverview(app, t, personId, await countOwnQueue(app, actor), true), true);
    return leaveQueue(app, actor);
  }
  if ("photos" in view && view.photos.length > 0 && !(await linksOnlyTo(app, view))) {
    // The card matters more than its photos.
    await sendPhotos(api, t, chatId, view).catch((err) => app.log.warn({ err }, "a review's photos were not sent"));
  }
  await sendDraftCard(app, api, t, to, view, true);
}

async function recover(app: Backend, owed: Owed, error: unknown): Promise<void> {
  const { chatId } = owed;
  if (owed.type === "next") await returnItem(app, owed).catch(unlessForbidden);
  if (!(error instanceof GrammyError) || error.error_code >= 500) return holdChat(app, chatId, RETRY_SECONDS);
  const { migrate_to_chat_id: movedTo, retry_after: wait } = error.parameters;
  if (movedTo) return followMigration(app, chatId, movedTo);
  if ("topicId" in owed && /thread not found|TOPIC_(CLOSED|DELETED)/.test(error.description)) {
    return loseGroup(app, chatId, owed.topicId);
  }
  const shutOut = error.error_code === 403 || /chat not found|not enough rights/.test(error.description);
  if (shutOut && owed.type === "removal") return recordRemoval(app, chatId);
  return shutOut && isGroup(chatId) ? loseGroup(app, chatId) : holdChat(app, chatId, wait ?? UNREACHABLE_SECONDS);
}
