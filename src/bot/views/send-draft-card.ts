import { FormattedString } from "@grammyjs/parse-mode";
import { type Api, GrammyError } from "grammy";
import { z } from "zod";
import type { Backend } from "../../app/app.ts";
import type { DraftView } from "../../app/replies/draft-view.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import type { Messages } from "../../wording/messages.ts";
import { asMessage, isUnchanged, lines, type Screen } from "../screen.ts";
import type { Destination } from "../store/announcements.ts";
import type { DraftCard } from "../store/draft-cards.ts";
import { forgetDraftCard, recordDraftCard, viewOwed } from "../store/draft-cards.ts";
import { draftCardButtons } from "./draft-card-buttons.ts";
import { draftCardText } from "./draft-card-text.ts";

/** Each photo of an album counts as a message, and no more fit into one burst. The rest are linked. */
const PHOTOS_SHOWN = 3;
const PHOTOS_LINKED = 20;
const photoAddress = z.url({ protocol: /^https?$/ });

const draftCardScreen = (t: Messages, view: DraftView): Screen => ({
  body: draftCardText(t, view),
  buttons: draftCardButtons(t, view),
});

/** A message to a group's General topic must omit `message_thread_id`. */
export function sendScreen(api: Api, { chatId, topicId }: Destination, screen: Screen, silent = false) {
  const [text, options] = asMessage(screen);
  return api.sendMessage(chatId, text, {
    ...options,
    message_thread_id: topicId || undefined,
    disable_notification: silent || undefined,
  });
}

export async function sendDraftCard(
  app: Backend,
  api: Api,
  t: Messages,
  to: Destination,
  view: DraftView,
  silent = false,
) {
  const sent = await sendScreen(api, to, draftCardScreen(t, view), silent);
  await recordDraftCard(app, { ...view, chatId: to.chatId, messageId: sent.message_id }, view.version);
}

/** Brings a card up to date. */
export async function editDraftCard(app: Backend, api: Api, t: Messages, draftCard: DraftCard): Promise<void> {
  const { chatId, messageId } = draftCard;
  const view = await viewOwed(app, draftCard);
  if (!view) return forgetDraftCard(app, chatId, messageId);
  try {
    await api.editMessageText(chatId, messageId, ...asMessage(draftCardScreen(t, view)));
  } catch (error) {
    if (!isBadRequest(error)) throw error;
    // Any other 400 means that this message is gone or can no longer be edited.
    if (!isUnchanged(error)) return forgetDraftCard(app, chatId, messageId);
  }
  return recordDraftCard(app, { ...draftCard, revision: view.revision }, view.version);
}

/** Telegram fetches the photos itself. Those that it cannot fetch come as links. */
export async function sendPhotos(api: Api, t: Messages, chatId: number, { photos, message }: DraftView): Promise<void> {
  const urls = photos.filter((url) => photoAddress.safeParse(url).success).slice(0, PHOTOS_LINKED);
  const [first, ...others] = urls.slice(0, PHOTOS_SHOWN);
  if (first === undefined) return;
  const links = urls.map((url, index) => FormattedString.link(`${index + 1}`, url));
  const body = lines([t.draftCard.buyersPhotos(oneLine(message.product, 60)), lines(links, " · ")]);
  const caption = { caption: body.text, caption_entities: body.entities };
  const quiet = { disable_notification: true };
  try {
    if (others.length === 0) await api.sendPhoto(chatId, first, { ...caption, ...quiet });
    else {
      const album = [{ media: first, ...caption }, ...others.map((media) => ({ media }))];
      await api.sendMediaGroup(
        chatId,
        album.map((photo) => ({ type: "photo", ...photo })),
        quiet,
      );
    }
  } catch (error) {
    if (!isBadRequest(error)) throw error;
    await sendScreen(api, { chatId, topicId: 0 }, { body }, true);
  }
}

function isBadRequest(error: unknown): boolean {
  return error instanceof GrammyError && error.error_code === 400 && !error.parameters.migrate_to_chat_id;
}
