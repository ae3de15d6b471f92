import type { Problem } from "../../tables/file-problem.ts";
import { MAX_BOT_FILE_BYTES, MEGABYTE } from "../../tables/limits.ts";

/** The browser has the bot's limit, so that both take the same files. */
export const MOST_UPLOAD_BYTES = MAX_BOT_FILE_BYTES;
export const MOST_MEGABYTES = MOST_UPLOAD_BYTES / MEGABYTE;

/** What can be told without reading a file. Any other is judged by its content, since people rename files freely. */
export function problemAtSight(name: string, size: number | undefined): Problem | undefined {
  if (/\.(zip|rar|7z|gz|tgz|tar)$/i.test(name)) return ["archive"];
  if (/\.(jpe?g|png|heic|webp|gif|mp4|mov|pdf|docx?)$/i.test(name)) return ["not_text"];
  if (size === 0) return ["empty"];
  return (size ?? 0) > MOST_UPLOAD_BYTES ? ["too_large", MOST_MEGABYTES] : undefined;
}
