export const MEGABYTE = 1024 * 1024;

export const MAX_FILE_BYTES = 50 * MEGABYTE;
/** A workbook is a zip archive, and loading it takes more than ten times its unpacked size in memory. */
export const MAX_UNPACKED_BYTES = 100 * MEGABYTE;
/** Each is built in memory, and merging whole columns makes millions in a tiny file. */
export const MAX_MERGED_CELLS = 500_000;
export const MAX_ROWS = 200_000;
export const MAX_CELL_LENGTH = 100_000;
/** How many filled rows from the top may hold the header. */
export const HEADER_SEARCH_ROWS = 50;

/** Telegram lets a bot download no more. */
export const MAX_BOT_FILE_BYTES = 20 * MEGABYTE;
/** In a file sent to the bot, and in one part of an export: a month of a large seller's reviews. */
export const MAX_BOT_ROWS = 50_000;
/** The text in one part of an export. It bounds the memory, and keeps the file well within Telegram's 50 MB. */
export const MAX_PART_TEXT_BYTES = 25 * MEGABYTE;
