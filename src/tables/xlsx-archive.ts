import { posix } from "node:path";
import { Readable } from "node:stream";
import { readXml } from "hucre/xml";
import JSZip from "jszip";
import { FileProblem } from "./file-problem.ts";
import { MAX_SHARED_STRINGS, MAX_SHEETS, MAX_UNPACKED_BYTES, MEGABYTE } from "./limits.ts";

/** What must be known of a workbook before it is loaded. */
export interface Archive {
  /** The visible sheets that have cells, each with its position among all the sheets. */
  sheets: { index: number; name: string; xml: Buffer }[];
  styles: string;
  /** Its writer left the formulas for a spreadsheet to work out. */
  uncalculated: boolean;
}

/** The limit on XML elements. A shared string takes two, and no other part has nearly as many. */
const MOST_ELEMENTS = 2.5 * MAX_SHARED_STRINGS;
/** Sheets have their own limits, and the rest of these are never parsed. */
const NOT_LOADED_AS_TREE = /worksheets\/[^/]+$|calcChain|pivotCacheRecords|media\//;

/** Throws `FileProblem` for an archive that is no workbook or is over a limit, and anything for a damaged one. */
export async function openArchive(bytes: Buffer): Promise<Archive> {
  const parts = await unpack(bytes);
  checkElements(parts);
  const text = (path = "") => parts.get(path)?.toString() ?? "";

  function relations(folder: string, name: string) {
    return elements(text(posix.join(folder, "_rels", `${name}.rels`)), "Relationship").map((relation) => ({
      id: relation["@Id"],
      type: posix.basename(relation["@Type"] ?? ""),
      path: posix.resolve("/", folder, relation["@Target"] ?? "").slice(1),
    }));
  }

  const main = relations("", "").find(({ type }) => type === "officeDocument")?.path ?? "";
  if (main.endsWith(".bin")) throw new FileProblem(["binary_workbook"]);
  const listed = elements(text(main), "sheet");
  if (listed.length === 0) throw new FileProblem(["not_workbook"]);
  if (listed.length > MAX_SHEETS) throw new FileProblem(["too_many_sheets", MAX_SHEETS]);
  const related = relations(posix.dirname(main), posix.basename(main));
  const sheets = listed.flatMap((sheet, index) => {
    const [, link] = Object.entries(sheet).find(([name]) => name.endsWith(":id")) ?? [];
    const relation = related.find(({ id }) => id === link);
    if (/hidden/i.test(sheet["@state"] ?? "") || (relation && relation.type !== "worksheet")) return [];
    const xml = parts.get(relation?.path ?? "");
    if (!xml) throw new FileProblem(["not_workbook"]);
    return { index, name: sheet["@name"] ?? "", xml };
  });
  return {
    sheets,
    styles: text(related.find(({ type }) => type === "styles")?.path),
    uncalculated: /fullCalcOnLoad=["'](?:1|true)/.test(text(main)),
  };
}

/** The attributes of each element with this name, keyed as `@name`. */
export function elements(xml: string, rowTag: string): Record<string, string | undefined>[] {
  return xml === "" ? [] : readXml<Record<string, string>>(xml, { rowTag, stripNamespaces: true }).data;
}

/** Measures what really comes out, since an archive can misstate its sizes. */
async function unpack(bytes: Buffer): Promise<Map<string, Buffer>> {
  const { files } = await JSZip.loadAsync(bytes);
  if (!Object.keys(files).some((name) => name.startsWith("xl/"))) throw new FileProblem(["archive"]);
  const parts = new Map<string, Buffer>();
  let size = 0;
  for (const entry of Object.values(files)) {
    const chunks: Buffer[] = [];
    for await (const chunk of new Readable().wrap(entry.nodeStream())) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_UNPACKED_BYTES) throw new FileProblem(["unpacks_too_large", MAX_UNPACKED_BYTES / MEGABYTE]);
    }
    parts.set(entry.name, Buffer.concat(chunks));
  }
  return parts;
}

/** The library builds a tree of each part but the sheets, at some hundred bytes an element. */
function checkElements(parts: Map<string, Buffer>): void {
  let count = 0;
  let strings = 0;
  for (const [name, bytes] of parts) {
    if (NOT_LOADED_AS_TREE.test(name)) continue;
    for (const [, isString] of bytes.toString("latin1").matchAll(/<(?:((?:\w+:)?si\b)|\w)/g)) {
      if (isString && ++strings > MAX_SHARED_STRINGS) throw new FileProblem(["too_many_texts", MAX_SHARED_STRINGS]);
      if (++count > MOST_ELEMENTS) throw new FileProblem(["too_heavy"]);
    }
  }
}
