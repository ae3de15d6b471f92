import type { RowFault } from "../app/knowledge/facts/import-entries.ts";
import { oneLine } from "../domain/text/shorten.ts";
import type { knowledge } from "./ru/knowledge.ts";

/** Short enough for the refusal to fit over a tapped button. */
const LONGEST_QUOTE = 80;

export function faultText({ faults }: typeof knowledge, fault: RowFault): string {
  if ("most" in fault) return faults[fault.fault](fault.most);
  if ("quote" in fault) return faults[fault.fault](fault.quote && `: «${oneLine(fault.quote, LONGEST_QUOTE)}»`);
  return faults[fault.fault];
}
