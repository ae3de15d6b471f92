import type { Attachment } from "../../../domain/cases/case.ts";
import type { ChatPage, ChatPoll, Chats, Download, ThreadRef, ThreadUpdate } from "../../cases.ts";
import { download, ownUrl } from "../../download.ts";
import type { Connection, SendResult } from "../../marketplace.ts";
import type { Api } from "../api.ts";
import { judgeWrite } from "../writes.ts";
import { ChatChanges } from "./chat-changes.ts";
import { Failures } from "./failures.ts";
import { ATTACHMENT_RATE, MESSAGE } from "./methods.ts";
import { readChat, readThread } from "./threads.ts";

const FILE_DOMAINS = ["market.yandex.ru", "yandex.net"];

export class YandexMarketChats implements Chats {
  readonly minPollSeconds = 0;

  constructor(
    private readonly api: Api,
    private readonly connection: Connection,
  ) {}

  changes(poll: ChatPoll): AsyncIterable<ChatPage> {
    return new ChatChanges(this.api, poll, () => this.connection.clock?.capped(new Date()) ?? new Date()).pages();
  }

  async look(threads: readonly ThreadRef[]): Promise<ThreadUpdate[]> {
    const failures = new Failures();
    const updates: ThreadUpdate[] = [];
    for (const { externalId, last } of threads) {
      const read = await failures.skipping(externalId, async () =>
        readThread(this.api, await readChat(this.api, externalId), last.externalId),
      );
      if (read?.whole) updates.push(read.thread);
    }
    return updates;
  }

  async reserveSend({ externalId }: ThreadRef): Promise<(text: string) => Promise<SendResult>> {
    await this.api.client.turn(MESSAGE.rate);
    const method = { ...MESSAGE, query: { chatId: externalId } };
    return (message) => this.api.client.write(this.api.call(method, { message }), judgeWrite);
  }

  /** Whether a link needs the key is not documented. One to the API gets it, and one to another host never does. */
  async download({ ref }: Attachment): Promise<Download> {
    const inApi = ownUrl(ref, [], this.api.origin);
    if (inApi) return this.api.client.download(ATTACHMENT_RATE, inApi);
    const url = ownUrl(ref, FILE_DOMAINS, this.connection.origin);
    return url ? download(url) : { missing: "refused" };
  }
}
