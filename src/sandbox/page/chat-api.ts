import { Hono } from "hono";
import { z } from "zod";
import { LANGUAGES } from "../../domain/shops.ts";
import { MAX_TEXT_LENGTH } from "../telegram/entities.ts";
import { imageType, MAX_DOWNLOAD } from "../telegram/files.ts";
import type { SandboxGroup } from "../telegram/group.ts";
import type { SandboxTelegram } from "../telegram/server.ts";
import type { MessageSnapshot, SandboxUser } from "../telegram/user.ts";
import { read, refuse } from "./requests.ts";

export const SELLER_ID = 1001;

export interface Cast {
  bot: string;
  seller: SandboxUser;
  /** The seller first. The others have no access until they are invited. */
  people: SandboxUser[];
  group: SandboxGroup;
}

export function gatherCast(telegram: SandboxTelegram): Cast {
  const seller = telegram.user({ id: SELLER_ID, name: "Вера" });
  const others = ["Олег", "Нина"].map((name, n) => telegram.user({ id: SELLER_ID + 1 + n, name }));
  const group = telegram.group("Тёплый дом: отзывы");
  group.promoteBot();
  return { bot: telegram.username, seller, people: [seller, ...others], group };
}

const acting = z.object({
  person: z.int().default(SELLER_ID),
  inGroup: z.boolean().default(false),
  language: z.enum(LANGUAGES).default("ru"),
  replyTo: z.int().optional(),
});
const messageBody = acting.extend({ text: z.string().trim().min(1).max(MAX_TEXT_LENGTH) });
const tapBody = acting.extend({ messageId: z.int(), data: z.string().min(1).max(64) });
const fileBody = acting.extend({
  name: z.string().min(1).max(255),
  base64: z.string().transform((text) => Buffer.from(text, "base64")),
  /** Given in place of the content of a file too large for a bot to download. */
  size: z.int().gt(MAX_DOWNLOAD).optional(),
});

const ANY_PHOTO = "/api/photos/0/0";

/** The page loads nothing from other origins, so it draws a stand-in's photo itself. */
function ownPhoto(url: string): string | undefined {
  const [, path] = /^http:\/\/[^/]+(\/photos\/[^/]+\/\d+)/.exec(url) ?? [];
  return path && `/api${path}`;
}

export function chatState({ bot, seller, people, group }: Cast) {
  const present = ({ photo, document, ...message }: MessageSnapshot) => {
    const file = `/api/chat/files/${message.chatId}/${message.id}`;
    return {
      ...message,
      entities: message.entities.map(({ url, ...entity }) => ({
        ...entity,
        url: (typeof url === "string" && ownPhoto(url)) || url,
      })),
      photo: photo && (photo.url ? (ownPhoto(photo.url) ?? ANY_PHOTO) : file),
      document: document && { name: document.name, size: document.size, url: file },
    };
  };
  return {
    bot,
    maxFileSize: MAX_DOWNLOAD,
    people: people.map((person) => ({
      id: person.id,
      name: person.name,
      messages: person.messages().map(present),
      commands: person.commands(),
      groupCommands: person.commands(group),
    })),
    group: { id: group.id, name: group.title, messages: seller.messages(group).map(present) },
  };
}

export function chatApi(given: Cast | null): Hono {
  const cast = () => given ?? refuse(404, "The bot is on real Telegram.");
  const personWith = (id: number) =>
    cast().people.find((person) => person.id === id) ?? refuse(404, "There is no such person.");

  function act({ person, inGroup, language, replyTo }: z.output<typeof acting>) {
    const user = personWith(person);
    user.language = language;
    return { user, where: { replyTo, group: inGroup ? cast().group : undefined } };
  }

  return new Hono()
    .post("/messages", async (c) => {
      const body = await read(c, messageBody);
      const { user, where } = act(body);
      return c.json({ id: user.send(body.text, where).id });
    })
    .post("/files", async (c) => {
      const { name, base64: bytes, size, ...body } = await read(c, fileBody);
      if (bytes.length === 0 && !size) refuse(400, "Telegram doesn't send empty files.");
      const { user, where } = act(body);
      return c.json({ id: user.sendDocument({ name, bytes, size }, where).id });
    })
    .post("/taps", async (c) => {
      const body = await read(c, tapBody);
      const { user, where } = act(body);
      // With no buttons given, the data can't be mistaken for another button's label.
      const answer = user.tap({ id: body.messageId, chatId: (where.group ?? user).id, buttons: [] }, body.data);
      return c.json(await answer.catch(() => refuse(504, "The bot did not answer.")));
    })
    .get("/files/:chat/:message", (c) => {
      const { seller, group } = cast();
      const chatId = Number(c.req.param("chat"));
      const messages = chatId === group.id ? seller.messages(group) : personWith(chatId).messages();
      const { photo, document } = messages.find(({ id }) => id === Number(c.req.param("message"))) ?? {};
      const bytes = (photo ?? document)?.bytes ?? refuse(404, "There is no such file.");
      // A document may hold anything, so it is never shown as a page of this origin.
      const type = (photo && imageType(bytes)) ?? "application/octet-stream";
      return c.body(new Uint8Array(bytes), 200, { "Content-Type": type });
    });
}
