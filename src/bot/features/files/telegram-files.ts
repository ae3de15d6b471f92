import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { InputFile } from "grammy";
import { MAX_BOT_FILE_BYTES } from "../../../tables/limits.ts";
import { clientOptions } from "../../connection.ts";
import type { Features } from "../../features.ts";

const DOWNLOAD_MS = 120_000;

/** grammY's plugin for files would go round the proxy, and so would `fetch`. */
export async function download({ api, telegram }: Features, fileId: string, stopping: AbortSignal): Promise<Buffer> {
  const { file_path: path } = await api.getFile(fileId);
  const { apiRoot = "https://api.telegram.org", baseFetchConfig } = clientOptions(telegram);
  const request = (apiRoot.startsWith("https:") ? https : http).get(`${apiRoot}/file/bot${telegram.token}/${path}`, {
    agent: baseFetchConfig?.agent as http.Agent | undefined,
    signal: stopping,
  });
  const deadline = setTimeout(() => request.destroy(new Error("A download took too long")), DOWNLOAD_MS);
  // A failure after the response has begun reaches its reader as well.
  request.on("error", () => {});
  try {
    const [response] = (await once(request, "response")) as [IncomingMessage];
    if (response.statusCode !== 200) throw new Error(`Telegram answered a download with ${response.statusCode}`);
    let size = 0;
    return await buffer(
      response.map((chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_BOT_FILE_BYTES) throw new Error("A download was larger than Telegram allows");
        return chunk;
      }),
    );
  } finally {
    clearTimeout(deadline);
    request.destroy();
  }
}

export async function sendWorkbook({ api }: Features, chatId: number, name: string, bytes: Buffer, caption: string) {
  // A name travels in a header of the upload, where only plain characters are safe.
  const safe = name.replace(/[^\p{L}\d._-]+/gu, "_");
  await api.sendDocument(chatId, new InputFile(bytes, `${safe}.xlsx`), { caption });
}
