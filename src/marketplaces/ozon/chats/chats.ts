import type { Chats, ThreadUpdate } from "../../cases.ts";
import type { HttpResponse } from "../../http.ts";
import type { Connection, SendResult } from "../../marketplace.ts";
import { OzonApi, RATES } from "../api.ts";
import { isWindowClosed } from "../problems.ts";
import { refusalIn } from "../send.ts";
import { downloadFile, readHistory } from "./history.ts";
import { lastIdOf, Poll } from "./poll.ts";
import { CHAT_PATHS, sentSchema } from "./schemas.ts";

function judge(response: HttpResponse): SendResult {
  if (response.status >= 400)
    return { ...refusalIn(response), ...(isWindowClosed(response) && { windowClosed: true }) };
  return sentSchema.safeParse(response.body).success ? { outcome: "accepted", postedId: null } : { outcome: "unknown" };
}

export function ozonChats(connection: Connection): Chats {
  const api = new OzonApi(connection, RATES.chats);
  return {
    minPollSeconds: 0,
    changes: (poll) => new Poll(api, poll).pages(),
    download: ({ ref }) => downloadFile(api, ref),

    async look(threads) {
      const updates: ThreadUpdate[] = [];
      for (const stored of threads) {
        const { thread, unreadable } = await readHistory(api, stored.externalId, (id) => id <= lastIdOf(stored));
        // A stored thread has messages, so an empty history is a failed read.
        if (unreadable.length === 0 && thread.messages.length > 0) updates.push(thread);
      }
      return updates;
    },

    async reserveSend({ externalId }) {
      await api.turn();
      return (text) => api.write(CHAT_PATHS.send, { chat_id: externalId, text }, judge);
    },
  };
}
