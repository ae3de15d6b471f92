import ExcelJS from "exceljs";

export async function sheetOf(bytes) {
  return (await new ExcelJS.Workbook().xlsx.load(bytes)).worksheets[0];
}

/** The first sheet's rows, each keyed by the titles. An empty cell is absent. */
export async function rowsOf(bytes) {
  const [titles, ...rows] = (await sheetOf(bytes)).getSheetValues().slice(1);
  return rows.map((cells) => Object.fromEntries(cells.flatMap((cell, at) => [[titles[at], cell]])));
}
