export const MEGABYTE = 1024 * 1024;

export const MAX_FILE_BYTES = 50 * MEGABYTE;
/** A workbook is a zip archive, and loading it takes several times its unpacked size in memory. */
export const MAX_UNPACKED_BYTES = 100 * MEGABYTE;
export const MAX_SHEETS = 200;
/** From A1 to the last value of each visible sheet, empty cells included. */
export const MAX_CELLS = 5_000_000;
/** Formulas and, in a workbook with another currency, formatted cells. Each is loaded as an object. */
export const MAX_DETAILED_CELLS = 1_500_000;
/** A workbook keeps each different text once. */
export const MAX_SHARED_STRINGS = 600_000;
export const MAX_ROWS = 200_000;
/** A spreadsheet's column count. It may write a separator for every column when saving CSV. */
export const MAX_COLUMNS = 16_384;
export const MAX_CELL_LENGTH = 100_000;
/** The longest row of a text file. */
export const MAX_ROW_LENGTH = 20 * MAX_CELL_LENGTH;
/** The most empty rows between two filled ones. A spreadsheet may save all of its 1,048,576 rows. */
export const MAX_EMPTY_ROWS = 1_100_000;
export const MAX_JSON_DEPTH = 100;
/** How many filled rows from the top may hold the header. */
export const HEADER_SEARCH_ROWS = 50;

/** Telegram lets a bot download no more. */
export const MAX_BOT_FILE_BYTES = 20 * MEGABYTE;
/** In a file sent to the bot, and in one part of an export: a month of a large seller's reviews. */
export const MAX_BOT_ROWS = 50_000;
/** The text in one part of an export. It bounds the memory, and keeps the file well within Telegram's 50 MB. */
export const MAX_PART_TEXT_BYTES = 25 * MEGABYTE;
