const MEGABYTE = 1024 * 1024;

export const MAX_FILE_BYTES = 50 * MEGABYTE;
/** A workbook is a zip archive, and loading it takes more than ten times its unpacked size in memory. */
export const MAX_UNPACKED_BYTES = 100 * MEGABYTE;
/** Each is built in memory, and merging whole columns makes millions in a tiny file. */
export const MAX_MERGED_CELLS = 500_000;
export const MAX_ROWS = 200_000;
export const MAX_CELL_LENGTH = 100_000;
/** How many filled rows from the top may hold the header. */
export const HEADER_SEARCH_ROWS = 50;

export const TOO_MANY_ROWS = `there are more than ${MAX_ROWS.toLocaleString("en")} rows. Split the file into parts.`;
export const CELL_TOO_LONG = `a value is longer than ${MAX_CELL_LENGTH.toLocaleString("en")} characters. Shorten it.`;

export function megabytes(bytes: number): string {
  return `${bytes / MEGABYTE} MB`;
}
