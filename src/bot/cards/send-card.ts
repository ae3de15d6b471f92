import { FormattedString } from "@grammyjs/parse-mode";
import { type Api, GrammyError } from "grammy";
import { z } from "zod";
import type { Backend } from "../../app/app.ts";
import type { DraftView } from "../../app/replies/draft-view.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import type { Messages } from "../../wording/messages.ts";
import { asMessage, isUnchanged, lines, type Screen } from "../screen.ts";
import type { Destination } from "../store/announcements.ts";
import type { CardMessage } from "../store/cards.ts";
import { forgetCard, recordCard, viewOwed } from "../store/cards.ts";
import { cardButtons } from "./buttons.ts";
import { cardText } from "./card-text.ts";

/** Each photo of an album counts as a message, and no more fit into one burst. The rest are linked. */
const PHOTOS_SHOWN = 3;
const PHOTOS_LINKED = 20;
const photoAddress = z.url({ protocol: /^https?$/ });

const cardScreen = (t: Messages, view: DraftView): Screen => ({
  body: cardText(t, view),
  buttons: cardButtons(t, view),
});

/** A group's General topic has to be left unnamed. */
export function sendScreen(api: Api, { chatId, topicId }: Destination, screen: Screen, silent = false) {
  const [text, options] = asMessage(screen);
  return api.sendMessage(chatId, text, {
    ...options,
    message_thread_id: topicId || undefined,
    disable_notification: silent || undefined,
  });
}

export async function sendCard(app: Backend, api: Api, t: Messages, to: Destination, view: DraftView, silent = false) {
  const sent = await sendScreen(api, to, cardScreen(t, view), silent);
  await recordCard(app, { ...view, chatId: to.chatId, messageId: sent.message_id }, view.version);
}

/** Brings a card up to date. */
export async function editCard(app: Backend, api: Api, t: Messages, card: CardMessage): Promise<void> {
  const { chatId, messageId } = card;
  const view = await viewOwed(app, card);
  if (!view) return forgetCard(app, chatId, messageId);
  try {
    await api.editMessageText(chatId, messageId, ...asMessage(cardScreen(t, view)));
  } catch (error) {
    if (!isBadRequest(error)) throw error;
    // Any other 400 means that this message is gone or can no longer be edited.
    if (!isUnchanged(error)) return forgetCard(app, chatId, messageId);
  }
  return recordCard(app, { ...card, revision: view.revision }, view.version);
}

/** Telegram fetches the photos itself. Those that it cannot fetch come as links. */
export async function sendPhotos(api: Api, t: Messages, chatId: number, { photos, message }: DraftView): Promise<void> {
  const urls = photos.filter((url) => photoAddress.safeParse(url).success).slice(0, PHOTOS_LINKED);
  const [first, ...others] = urls.slice(0, PHOTOS_SHOWN);
  if (first === undefined) return;
  const links = urls.map((url, index) => FormattedString.link(`${index + 1}`, url));
  const body = lines([t.card.buyersPhotos(oneLine(message.product, 60)), lines(links, " · ")]);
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
