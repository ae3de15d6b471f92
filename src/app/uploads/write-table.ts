import pLimit from "p-limit";
import { type OutputTable, toWorkbook } from "../../tables/table-writer.ts";

const oneAtATime = pLimit(1);

/** Makes a workbook. Each is whole in memory while it is written, so its rows are read only when its turn comes. */
export function writeTable<Row>(read: () => OutputTable<Row> | Promise<OutputTable<Row>>): Promise<Buffer> {
  return oneAtATime(async () => toWorkbook(await read()));
}
