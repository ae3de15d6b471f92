import { escapeRegExp } from "es-toolkit";

// A buyer's opening quote and another's 27" make one well-formed cell of all that lies between them, so CSV's grammar
// can't tell. What gives it away is that the cell holds the separators of the cells that it swallowed.

const NUMBER_OR_DATE = /^\d[\d.,:/\sTZ-]*$/;
/** What a column of numbers may hold in another row: nothing, a code, «5 звёзд» or a date with its time. */
const LIKE_NUMBER = /^(?:[-–—]?|\w*\d[\w.,:/+-]*(?: \S+)?)$/;
/** As in «удобно,красиво» and «1,5 метра». */
const COMMA_IN_PROSE = /(?<=[^,\n]),(?=[а-яё])|(?<=\d),(?=\d)/g;

/** The delimiter as this file writes it between cells. In prose a space follows it. */
export function separatorOf(delimiter: string, header: string): RegExp {
  const spaced = header.split(delimiter).slice(1);
  const tight = spaced.length === 0 || !spaced.every((title) => title.startsWith(" "));
  return new RegExp(escapeRegExp(delimiter) + (tight ? "(?! )" : ""));
}

/** Whether a quoted cell of several lines is really the end of one row and the rows below it. */
export function swallowsRows(cells: string[], separator: RegExp): boolean {
  if (cells.length < 2) return false;
  // With no number or date in the row to compare columns by, commas in prose are not counted as separators.
  const unambiguous = (cell: string) =>
    cells.some((other) => NUMBER_OR_DATE.test(other)) ? cell : cell.replace(COMMA_IN_PROSE, "");
  return cells.some((cell, at) => {
    if (!cell.includes("\n")) return false;
    const lines = unambiguous(cell).split("\n");
    const [first = [], ...below] = lines.map((line) => line.split(separator));
    const [before, after] = [cells.slice(0, at), cells.slice(at + 1)];
    const last = [...(below.pop() ?? []), ...after];
    // A line of prose may end with a comma.
    if (after.length === 1 && after[0] !== "" && first.at(-1) === "") return false;
    const beginsAlike = (line: string[]) => line.length > at && areAlike(before, line);
    // The first line must finish its row, and the last must begin one. One of those below must be a whole row.
    return (
      first.length > after.length &&
      areAlike(after, first.slice(first.length - after.length)) &&
      beginsAlike(last) &&
      [...below, last].some((line) => line.length >= cells.length && beginsAlike(line))
    );
  });
}

/** No column has a number in one row and words in the other. */
function areAlike(cells: string[], others: string[]): boolean {
  return cells.every((cell, at) => !NUMBER_OR_DATE.test(cell) || LIKE_NUMBER.test(others[at]?.trim() ?? ""));
}

/** Whether a row is short by just the separators that stand within its quotes. */
export function swallowsCells(cells: string[], width: number, separator: RegExp): boolean {
  if (cells.length >= width) return false;
  return cells.flatMap((cell) => cell.replace(COMMA_IN_PROSE, "").split(separator)).length === width;
}
