import { z } from "zod";
import { parseJson } from "../../domain/text/json.ts";
import { detail } from "../card-lines.ts";
import { label, readableRows } from "../fields.ts";
import type { CardDetail } from "../marketplace.ts";
import { SIZE_SUBJECT } from "../sizes.ts";

/** A row's title is a text, or a short text and a full one. */
const title = z.union([z.array(label).transform(([short = "", full = ""]) => full || short), label]);

// Ozon's documents give no schema for the table. This is the shape that its cabinet's editor saves.
const tablesSchema = z.object({
  content: readableRows(
    z.object({
      widgetName: z.literal("tcTable"),
      table: z.object({ body: readableRows(z.object({ data: z.tuple([title], label) })) }),
    }),
  ),
});

/** «Обхват груди, см» and «88» make «обхват груди 88 см». */
function cell(rowTitle: string, value = ""): string {
  const [, name = rowTitle, unit = ""] = /^(.+),\s*(\p{L}{1,4})$/u.exec(rowTitle) ?? [];
  return name && value && `${name.toLowerCase()} ${value} ${unit}`.trim();
}

/** A line for each size, if an attribute's value is a size table. The table's first row names the sizes. */
export function sizeTable(value: string): CardDetail[] {
  return (parseJson(tablesSchema, value)?.content ?? []).flatMap(({ table }) => {
    const [[scale, ...sizes] = [""], ...measures] = table.body.map(({ data }) => data);
    return sizes.flatMap((size, column) => {
      const cells = measures.map(([rowTitle, ...values]) => cell(rowTitle, values[column])).filter(Boolean);
      const name = size && `Таблица размеров, ${cell(scale || "размер", size)}`;
      return detail(name, cells.join(", "), `${SIZE_SUBJECT} обхват`);
    });
  });
}
