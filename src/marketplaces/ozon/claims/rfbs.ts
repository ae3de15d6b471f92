// Claims on rFBS orders, which the seller decides, often in several stages.

import { z } from "zod";
import { DAY_MS } from "../../../domain/days.ts";
import type { Claim, ClaimRef, ClaimSighting } from "../../cases.ts";
import { id, label, listOf, readableRows, requiredText, text, time } from "../../fields.ts";
import { fieldOf, idAt, type OnUnreadable, readRows } from "../../unreadable.ts";
import type { OzonApi } from "../api.ts";
import { isNotFound, KeyRefused } from "../problems.ts";
import { orderNumberOf } from "../sales/postings.ts";
import { group, requestsIn, requestsOf, requestsSchema, UNDECIDED } from "../sales/rfbs-returns.ts";
import { int64, lowerCase } from "../schemas.ts";
import { actionsOf } from "./actions.ts";
import { priceSchema } from "./price.ts";

const GET_PATH = "/v2/returns/rfbs/get";
/** The list can't be trusted to filter by group, so it is read by date. An older claim that is stored is still looked at. */
const LISTED_DAYS = 60;

const state = { state: lowerCase, state_name: text };

const rowSchema = z.object({
  return_id: int64,
  posting_number: id,
  order_number: label,
  created_at: time,
  state: z.object({ ...state, group_state: group }),
});
type Row = z.output<typeof rowSchema>;

const choice = z.object({ id: id.pipe(z.string().regex(/^-?\d{1,10}$/)), name: text });

const detailsSchema = z.object({
  // The document's example wraps each action, and its schema does not.
  available_actions: listOf(z.union([z.object({ action: choice }).transform(({ action }) => action), choice])),
  rejection_reason: z.array(choice).nullish(),
  comment: requiredText,
  client_name: label,
  client_photo: readableRows(text),
  return_reason: z.object({ name: text }).nullish(),
  product: z.looseObject({ sku: int64.nullable().catch(null), name: text }),
  state: z.object(state),
});

const stageOf = ({ state }: Row) => `${state.group_state}/${state.state || state.state_name}`;

/** The claim, or the field that could not be read. Only the list has its group, and only `get` has the rest. */
async function readClaim(api: OzonApi, row: Row): Promise<Claim | string> {
  const response = await api.read(GET_PATH, { return_id: BigInt(row.return_id) });
  if (response.status !== 200) return `status=${response.status}`;
  const parsed = detailsSchema.safeParse(requestsSchema.safeParse(response.body).data?.returns[0]);
  if (!parsed.success) return fieldOf(parsed.error);
  const details = parsed.data;

  // A decision between the two reads would pair one stage with another's actions.
  const agree = (field: keyof typeof state) => row.state[field] !== "" && row.state[field] === details.state[field];
  if (!agree("state") && !agree("state_name")) return "state";

  const price = priceSchema.parse(details.product);
  const open = UNDECIDED.includes(row.state.group_state);
  return {
    externalId: row.return_id,
    address: { posting: row.posting_number },
    waits: open && details.available_actions.length > 0,
    stage: stageOf(row),
    productId: details.product.sku,
    product: details.product.name,
    orderId: row.order_number || orderNumberOf(row.posting_number),
    ...(details.client_name && { buyerName: details.client_name }),
    text: details.comment,
    reason: details.return_reason?.name ?? "",
    price,
    actions: open ? actionsOf(details.available_actions, details.rejection_reason ?? [], price) : [],
    cabinetOnly: false,
    attachments: details.client_photo.filter(Boolean).map((ref) => ({ kind: "image", ref })),
    createdAt: row.created_at,
    deadline: null,
  };
}

export async function* rfbsClaims(
  api: OzonApi,
  storedStages: ReadonlyMap<string, string>,
  onUnreadable?: OnUnreadable,
): AsyncIterable<(Claim | string)[]> {
  const span = { from: new Date(Date.now() - LISTED_DAYS * DAY_MS), to: new Date(Date.now() + DAY_MS) };
  const { given, cut } = await requestsIn(api, span);
  for (const { key, field } of cut) onUnreadable?.({ key, id: undefined, field });
  const rows = readRows(rowSchema, given, "return_id", onUnreadable);
  const open = rows.filter(({ state }) => UNDECIDED.includes(state.group_state));
  const isStored = (row: Row) => storedStages.get(row.return_id) === stageOf(row);
  yield open.filter(isStored).map(({ return_id }) => return_id);

  for (const row of open.filter((one) => !isStored(one))) {
    const claim = await readClaim(api, row).catch((error) => {
      if (error instanceof KeyRefused && error.lacksRole) return "status=403";
      throw error;
    });
    if (typeof claim === "string") onUnreadable?.({ key: row.return_id, id: row.return_id, field: claim });
    else if (claim.waits) yield [claim];
  }
}

export async function lookAtRfbs(api: OzonApi, { externalId, address }: ClaimRef): Promise<ClaimSighting> {
  if (!address.posting || !int64.safeParse(externalId).success) return { seen: "unreadable" };
  const listed = (await requestsOf(api, address.posting)).find((row) => idAt(row, "return_id") === externalId);
  if (!listed) {
    const response = await api.read(GET_PATH, { return_id: BigInt(externalId) });
    return { seen: isNotFound(response) ? "gone" : "unreadable" };
  }
  const row = rowSchema.safeParse(listed).data;
  const claim = row && (await readClaim(api, row));
  return typeof claim === "object" ? { seen: "present", claim } : { seen: "unreadable" };
}
