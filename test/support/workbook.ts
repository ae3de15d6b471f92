import { Readable } from "node:stream";
import { isPlainObject } from "es-toolkit";
import { readXlsx, writeXlsx } from "hucre/xlsx";
import JSZip from "jszip";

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

const SCHEMAS = "http://schemas.openxmlformats.org";
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;

function relations(targets) {
  const listed = targets.map(
    ([type, to], at) => `<Relationship Id="r${at}" Type="${RELATIONS}/${type}" Target="${to}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${listed.join("")}</Relationships>`;
}

/** A workbook that no library would write, from the XML of each sheet's rows and of the shared strings, whole or in parts. */
export function rawWorkbook(sheets, strings = "") {
  const zip = new JSZip();
  const put = (name, open, parts, close) =>
    zip.file(name, Readable.from([open, parts, close].flat(), { objectMode: false }));
  const names = sheets.map((_, at) => `<sheet name="s${at + 1}" sheetId="${at + 1}" r:id="r${at}"/>`);
  const paths = sheets.map((_, at) => ["worksheet", `worksheets/sheet${at + 1}.xml`]);
  zip.file("[Content_Types].xml", `<Types xmlns="${SCHEMAS}/package/2006/content-types"/>`);
  zip.file("_rels/.rels", relations([["officeDocument", "xl/workbook.xml"]]));
  zip.file("xl/_rels/workbook.xml.rels", relations([...paths, ["sharedStrings", "sharedStrings.xml"]]));
  put("xl/workbook.xml", `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>`, names.join(""), "</sheets></workbook>");
  put("xl/sharedStrings.xml", `<sst ${MAIN}>`, strings, "</sst>");
  for (const [at, rows] of sheets.entries()) {
    put(`xl/${paths[at][1]}`, `<worksheet ${MAIN}><sheetData>`, rows, "</sheetData></worksheet>");
  }
  return zip.generateAsync({ type: "nodebuffer", compression: "DEFLATE", compressionOptions: { level: 1 } });
}
