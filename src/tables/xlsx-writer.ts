import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setImmediate as yieldTurn } from "node:timers/promises";
import type { CellStyle, ColumnDef } from "hucre";
import { rangeRef, writeXlsxStream } from "hucre/xlsx";
import JSZip from "jszip";
import { shorten } from "../domain/text/shorten.ts";
import { looksLikeFormula, type OutputTable, type Value } from "./output-table.ts";

/** Excel calls a workbook damaged if a cell holds more. */
const EXCEL_CELL_LENGTH = 32_767;
const NOT_IN_XML = /[^\P{Cc}\t\n]|[\uFFFE\uFFFF]/gu;
const ROWS_BETWEEN_YIELDS = 100;
const SHEET = "xl/worksheets/sheet1.xml";
const SHEET_END = "</worksheet>";

const alignment = { vertical: "top", wrapText: true } as const;
const TITLE: CellStyle = { alignment, font: { name: "Calibri", size: 11, bold: true } };
/** For formula-like text. The cell's type is text already; the `@` format keeps it so after an edit. */
const TEXT: CellStyle = { alignment, numFmt: "@" };

/** Rows are compressed as they come, so only the finished file is held in memory. */
export async function writeWorkbook<Row>({ name, columns, rows }: OutputTable<Row>): Promise<Buffer> {
  const layout: ColumnDef[] = columns.map(({ width }) => ({ width, style: TITLE }));
  let count = 0;

  async function* lines(): AsyncIterable<Value[]> {
    yield columns.map(({ title }) => title);
    for await (const row of rows) {
      const values = columns.map((column) => cellValue(column.value(row)));
      // The library has only column styles, but rereads them for each row, so changing them here styles single cells.
      for (const [at, column] of layout.entries()) {
        column.style = looksLikeFormula(values[at]) ? TEXT : { alignment, numFmt: columns[at]?.format };
      }
      yield values;
      if (++count % ROWS_BETWEEN_YIELDS === 0) await yieldTurn();
    }
  }

  const written = await buffer(writeXlsxStream(lines(), { name, columns: layout, freezePane: { rows: 1 } }));
  return withFilters(written, rangeRef(0, 0, count, columns.length - 1));
}

function cellValue(value: Value | undefined): Value {
  return typeof value === "string"
    ? shorten(value.replace(NOT_IN_XML, ""), EXCEL_CELL_LENGTH) || null
    : (value ?? null);
}

/** The library writes filters only into a workbook that it holds whole, so they are added at the sheet's end. */
async function withFilters(workbook: Buffer, range: string): Promise<Buffer> {
  const zip = await JSZip.loadAsync(workbook);
  const sheet = zip.files[SHEET] as JSZip.JSZipObject;
  async function* filtered() {
    let held = Buffer.alloc(0);
    for await (const chunk of new Readable().wrap(sheet.nodeStream())) {
      const bytes = Buffer.concat([held, chunk]);
      held = bytes.subarray(-SHEET_END.length);
      yield bytes.subarray(0, -SHEET_END.length);
    }
    yield Buffer.from(`<autoFilter ref="${range}"/>${SHEET_END}`);
  }
  zip.file(SHEET, Readable.from(filtered()), { createFolders: false });
  return zip.generateAsync({ type: "nodebuffer", compression: "DEFLATE", compressionOptions: { level: 3 } });
}
