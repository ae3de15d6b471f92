import { z } from "zod";
import type { Days } from "../../../domain/days.ts";
import { id, listOf, text, time } from "../../fields.ts";
import type { Span } from "../../sales.ts";
import { moscowSpan } from "../../sales-rounds.ts";
import { parseRows, type RowTraits, timeAt, undecidedIn } from "../../sales-rows.ts";
import { idAt, knownStatus } from "../../unreadable.ts";
import type { OzonApi } from "../api.ts";
import { int64, lowerCase } from "../schemas.ts";
import { SALES_PATHS } from "./paths.ts";
import { boundsOf } from "./postings.ts";
import type { Return } from "./returns.ts";

const LIMIT = 1000;
/** No maximum page size is documented, so a page with Ozon's usual limit of 100 rows may be truncated. */
const MAYBE_CUT = 100;
/** Spans overlap by a second, so halving a shorter one would not separate any rows. */
const SHORTEST_SPAN_MS = 2000;

/** Goods that are disposed of have been given up, as in the other list of returns. */
const TAKEN_BACK = ["approved", "utilization"];
export const UNDECIDED = ["new", "delivering", "checkout", "arbitration"];

/** The document capitalises the groups, and the service does not. */
export const group = knownStatus([...TAKEN_BACK, ...UNDECIDED, "rejected"], lowerCase);

/** A return request has no quantity, and its only time is that of its creation. */
const requestSchema = z
  .object({
    return_id: int64,
    posting_number: id,
    created_at: time,
    product: z.object({ sku: int64 }),
    state: z.object({ group_state: group, state: text }),
  })
  .transform(({ return_id, posting_number, created_at, product, state }): Return => {
    const returned = TAKEN_BACK.includes(state.group_state) && !/partial/i.test(state.state);
    return {
      id: `rfbs-${return_id}`,
      postingNumber: posting_number,
      sku: product.sku,
      quantity: 1,
      at: created_at,
      outcome: returned ? "returned" : "nothing",
    };
  });

const undecidedSchema = z.object({ state: z.object({ group_state: group.pipe(z.enum(UNDECIDED)) }) });

const TRAITS: RowTraits = { id: (row) => idAt(row, "return_id"), times: (row) => [timeAt(row, "created_at")] };

/** The document types the list as one object, and shows it as an array. */
export const requestsSchema = z.object({
  returns: z.union([
    z.strictObject({}).transform(() => []),
    z.looseObject({}).transform((row): unknown[] => [row]),
    listOf(z.unknown()),
  ]),
});

type Rows = Map<string, unknown>;

/**
 * Nothing marks the last page, so the list ends with an empty one. Where Ozon ignores `last_id` and gives a page again,
 * that page may have been cut.
 */
async function listRequests(api: OzonApi, span: Span): Promise<{ rows: Rows; maybeCut: boolean }> {
  const [from, to] = boundsOf(span);
  const rows: Rows = new Map();
  for (let last_id: bigint | undefined; ; ) {
    // No filter by group: neither the case of its names nor all the groups are known.
    const request = { filter: { created_at: { from, to } }, limit: LIMIT, last_id };
    const { returns } = await api.readAs(requestsSchema, SALES_PATHS.rfbsReturns, request);
    const known = rows.size;
    for (const row of returns) rows.set(idAt(row, "return_id") ?? JSON.stringify(row), row);
    last_id = int64.transform(BigInt).safeParse(idAt(returns.at(-1), "return_id")).data;
    if (rows.size === known || last_id === undefined) return { rows, maybeCut: returns.length >= MAYBE_CUT };
  }
}

/** Bisects the span until no page can be truncated. Spans for which that does not help go into `found.cut`. */
async function listWhole(api: OzonApi, span: Span, found: { rows: Rows; cut: Span[] }): Promise<void> {
  const { rows, maybeCut } = await listRequests(api, span);
  for (const [key, row] of rows) found.rows.set(key, row);
  if (!maybeCut) return;
  const [from, to] = [+span.from, +span.to];
  const times = [...rows.values()].map((row) => timeAt(row, "created_at"));
  const datesHeeded = times.every((at) => !at || (+at >= from - SHORTEST_SPAN_MS && +at <= to + SHORTEST_SPAN_MS));
  if (!datesHeeded || to - from <= SHORTEST_SPAN_MS) {
    if (rows.size >= LIMIT) found.cut.push(span);
    return;
  }
  const middle = new Date((from + to) / 2);
  await listWhole(api, { from: span.from, to: middle }, found);
  await listWhole(api, { from: middle, to: span.to }, found);
}

/** The rows of the requests that were made in a span, and the parts of it in which some may be missing. */
export async function requestsIn(api: OzonApi, span: Span) {
  const found = { rows: new Map<string, unknown>(), cut: [] as Span[] };
  await listWhole(api, span, found);
  const cut = found.cut.map((span) => ({ key: span.from.toISOString(), field: "last_id", span }));
  return { given: [...found.rows.values()], cut };
}

/** The rows of one posting's requests, which are too few to need a second page. */
export async function requestsOf(api: OzonApi, posting_number: string): Promise<unknown[]> {
  const request = { filter: { posting_number }, limit: LIMIT };
  return (await api.readAs(requestsSchema, SALES_PATHS.rfbsReturns, request)).returns;
}

/** Every request to return an rFBS order that was made on these days. */
export async function rfbsReturns(api: OzonApi, days: Days) {
  const span = moscowSpan(days);
  const { given, cut } = await requestsIn(api, span);
  const result = parseRows(requestSchema, given, TRAITS, span);
  const undecided = undecidedIn(undecidedSchema, given, TRAITS, span);
  return { ...result, undecided, unreadable: [...result.unreadable, ...cut] };
}
