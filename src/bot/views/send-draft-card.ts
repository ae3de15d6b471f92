import { FormattedString } from "@grammyjs/parse-mode";
import { type Api, GrammyError } from "grammy";
import { z } from "zod";
import type { Backend } from "../../app/app.ts";
import type { DraftView } from "../../app/replies/draft-view.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import type { Messages } from "../../wording/messages.ts";
import { asMessage, isUnchanged, keyboard, lines, type Screen } from "../screen.ts";
import type { Destination } from "../store/announcements.ts";
import type { CardView, DraftCard } from "../store/draft-cards.ts";
import { forgetDraftCard, outdateDraftCard, recordDraftCard, viewOwed } from "../store/draft-cards.ts";
import { linksOnlyTo } from "../store/links-only.ts";
import { caseCardButtons } from "./case-card-buttons.ts";
import { caseCardText, caseLinkText } from "./case-card-text.ts";
import { draftCardButtons } from "./draft-card-buttons.ts";
import { draftCardText, linkCardText } from "./draft-card-text.ts";

/** Each photo of an album counts as a message, and no more fit into one burst. The rest are linked. */
const PHOTOS_SHOWN = 3;
const PHOTOS_LINKED = 20;
const photoAddress = z.url({ protocol: /^https?$/ });

function cardScreen(t: Messages, view: CardView): Screen {
  return "caseId" in view
    ? { body: caseCardText(t, view), buttons: caseCardButtons(t, view) }
    : { body: draftCardText(t, view), buttons: draftCardButtons(t, view) };
}

/** A card that is only a link has no buttons, since they would decide on something unseen. */
function linkScreen(t: Messages, view: CardView, url: string): Screen {
  return { body: "caseId" in view ? caseLinkText(t, view, url) : linkCardText(t, view, url), buttons: keyboard() };
}

async function drawCard(app: Backend, t: Messages, view: CardView) {
  const pages = await linksOnlyTo(app, view);
  const screen = pages ? linkScreen(t, view, pages.url) : cardScreen(t, view);
  async function record(chatId: number, messageId: number, pushedRisk?: number | null): Promise<void> {
    await recordDraftCard(app, { ...view, chatId, messageId, pushedRisk }, view.version);
    // An owner may have hidden buyers' words while the card was on its way.
    if (!pages && (await linksOnlyTo(app, view, { lock: true }))) await outdateDraftCard(app, chatId, messageId);
  }
  return { screen, record };
}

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
  to: Destination & Pick<DraftCard, "pushedRisk">,
  view: CardView,
  silent = false,
) {
  const { screen, record } = await drawCard(app, t, view);
  const sent = await sendScreen(api, to, screen, silent);
  await record(to.chatId, sent.message_id, to.pushedRisk);
}

/** Brings a card up to date. */
export async function editDraftCard(app: Backend, api: Api, t: Messages, draftCard: DraftCard): Promise<void> {
  const { chatId, messageId } = draftCard;
  const view = await viewOwed(app, draftCard);
  if (!view) return forgetDraftCard(app, chatId, messageId);
  const { screen, record } = await drawCard(app, t, view);
  try {
    await api.editMessageText(chatId, messageId, ...asMessage(screen));
  } catch (error) {
    if (!isBadRequest(error)) throw error;
    // Any other 400 means that this message is gone or can no longer be edited.
    if (!isUnchanged(error)) return forgetDraftCard(app, chatId, messageId);
  }
  return record(chatId, messageId);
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
