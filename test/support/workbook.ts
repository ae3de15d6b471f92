import { isPlainObject } from "es-toolkit";
import { readXlsx, writeXlsx } from "hucre/xlsx";

/**
 * A workbook from each sheet's rows, by its name. A cell is a value, or the library's description of one, such as
 * `{ formula, formulaResult }` or `{ value, style }`. `settings` adds to a sheet, by its name.
 */
export async function workbookOf(sheets, settings = {}) {
  const described = Object.entries(sheets).map(([name, rows]) => {
    const cells = new Map();
    const values = rows.map((row, at) =>
      row.map((cell, column) => {
        if (!isPlainObject(cell)) return cell ?? null;
        cells.set(`${at},${column}`, cell);
        return null;
      }),
    );
    return { name, rows: values, cells, ...settings[name] };
  });
  return Buffer.from(await writeXlsx({ sheets: described }));
}

export async function sheetOf(bytes) {
  return (await readXlsx(bytes, { readStyles: true })).sheets[0];
}

/** The first sheet's rows, each keyed by the titles. An empty cell is absent. */
export async function rowsOf(bytes) {
  const [titles, ...rows] = (await sheetOf(bytes)).rows;
  return rows.map((cells) =>
    Object.fromEntries(cells.flatMap((cell, at) => (cell === null ? [] : [[titles[at], cell]]))),
  );
}
