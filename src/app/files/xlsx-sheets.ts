import { Readable } from "node:stream";
import ExcelJS from "exceljs";
import JSZip from "jszip";
import { FileProblem } from "./file-problem.ts";
import { MAX_MERGED_CELLS, MAX_UNPACKED_BYTES, MEGABYTE } from "./limits.ts";
import { type Cell, isFilled, type Sheet, type SheetRow } from "./sheet.ts";

/** Parts that hold no values. A validation rule on a whole column would be expanded cell by cell. */
const IGNORED_NODES = ["dataValidations", "conditionalFormatting", "hyperlinks", "drawing", "picture", "extLst"];

const MERGED_RANGE = /<mergeCell\s+ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"/g;

/** The visible sheets of a workbook. Numbers are given with a decimal point, and dates as ISO times with no zone. */
export async function readXlsxSheets(bytes: Buffer): Promise<Sheet[]> {
  const workbook = new ExcelJS.Workbook();
  try {
    await checkSize(bytes);
    await workbook.xlsx.load(new Uint8Array(bytes).buffer, { ignoreNodes: IGNORED_NODES });
  } catch (error) {
    if (error instanceof FileProblem) throw error;
    throw new FileProblem(["not_workbook"]);
  }
  if (workbook.worksheets.length === 0) throw new FileProblem(["not_workbook"]);
  return workbook.worksheets.filter(({ state }) => state !== "hidden" && state !== "veryHidden").map(toSheet);
}

/** Measures what really comes out, since an archive can misstate its sizes. */
async function checkSize(bytes: Buffer): Promise<void> {
  let size = 0;
  let merged = 0;
  const { files } = await JSZip.loadAsync(bytes);
  if (!Object.keys(files).some((name) => /^\/?xl\//.test(name))) throw new FileProblem(["archive"]);
  for (const entry of Object.values(files)) {
    const chunks: Buffer[] = [];
    for await (const chunk of new Readable().wrap(entry.nodeStream())) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_UNPACKED_BYTES) throw new FileProblem(["unpacks_too_large", MAX_UNPACKED_BYTES / MEGABYTE]);
    }
    merged += mergedCells(Buffer.concat(chunks).toString("latin1"));
    if (merged > MAX_MERGED_CELLS) throw new FileProblem(["too_many_merged"]);
  }
}

function mergedCells(xml: string): number {
  const column = (letters: string) => [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  let count = 0;
  for (const [, left = "", top, right = "", bottom] of xml.matchAll(MERGED_RANGE)) {
    count += (Math.abs(column(right) - column(left)) + 1) * (Math.abs(Number(bottom) - Number(top)) + 1);
  }
  return count;
}

function toSheet(worksheet: ExcelJS.Worksheet): Sheet {
  const rows: SheetRow[] = [];
  worksheet.eachRow((row, rowNumber) => {
    const cells: Cell[] = [];
    row.eachCell((cell, column) => {
      // A merged cell counts in each of its rows, but only in its first column.
      if (cell.master.col === cell.col) cells[column - 1] = toCell(cell.master.value);
    });
    if (!cells.some(isFilled)) return;
    rows.push({
      place: { unit: "row", number: rowNumber, sheet: worksheet.name },
      cells: Array.from(cells, (cell) => cell ?? ""),
    });
  });
  return { name: worksheet.name, top: rows, rows: () => rows };
}

function toCell(value: ExcelJS.CellValue): Cell {
  if (value === null || value === undefined) return "";
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return { problem: (column) => ["rounded_cell", column, String(value)] };
  }
  if (typeof value !== "object") return String(value).trim();
  if (value instanceof Date) {
    // A sheet's times are wall-clock times, which exceljs presents as UTC.
    return Number.isNaN(value.getTime())
      ? { problem: (column) => ["bad_date", column] }
      : value.toISOString().slice(0, 19);
  }
  if ("richText" in value) return toCell(value.richText.map(({ text }) => text).join(""));
  if ("error" in value) return { problem: (column) => ["error_cell", column, value.error] };
  if ("hyperlink" in value) return toCell(value.text);
  if (value.result !== undefined) return toCell(value.result);
  return { problem: (column) => ["bare_formula", column] };
}
