// Claims on FBO and FBS orders, which the API lists but cannot decide.

import { z } from "zod";
import type { Claim, ClaimRef, ClaimSighting } from "../../cases.ts";
import { id, label, text, time } from "../../fields.ts";
import { idAt, knownStatus, type OnUnreadable, readRows } from "../../unreadable.ts";
import type { OzonApi } from "../api.ts";
import { orderNumberOf } from "../sales/postings.ts";
import { allReturns, RETURN_STATUSES } from "../sales/returns.ts";
import { int64, lowerCase } from "../schemas.ts";
import { priceSchema } from "./price.ts";

/** The two lists number their rows apart, so the same id may be in both. */
const PREFIX = "cabinet-";
const WAITING = "OnSellerApproval";
const STAGES = RETURN_STATUSES.map((status) => status.toLowerCase());

export const isCabinetClaim = ({ externalId }: Pick<ClaimRef, "externalId">) => externalId.startsWith(PREFIX);

const claimSchema = z
  .object({
    id: int64,
    posting_number: id,
    order_number: label,
    return_reason_name: text,
    product: z.object({ sku: int64.nullable().catch(null), name: text, quantity: label, price: priceSchema }),
    visual: z.object({ status: z.object({ sys_name: knownStatus(STAGES, lowerCase) }), change_moment: time }),
  })
  .transform(
    ({ id, posting_number, order_number, return_reason_name, product, visual }): Claim => ({
      externalId: `${PREFIX}${id}`,
      address: { posting: posting_number },
      waits: visual.status.sys_name === WAITING.toLowerCase(),
      stage: visual.status.sys_name,
      productId: product.sku,
      product: product.name,
      orderId: order_number || orderNumberOf(posting_number),
      text: "",
      reason: return_reason_name,
      // Ozon does not say whether the price of several units is for one or for all.
      price: product.quantity === "1" ? product.price : null,
      actions: [],
      cabinetOnly: true,
      attachments: [],
      // The list has no time of creation. While a claim waits, this is when it began to.
      createdAt: visual.change_moment,
      deadline: { hours: 24, source: "reported" },
    }),
  );

export async function* cabinetClaims(api: OzonApi, onUnreadable?: OnUnreadable): AsyncIterable<Claim[]> {
  const rows = await allReturns(api, { visual_status_name: WAITING });
  const claims = readRows(claimSchema, rows, "id", ({ key, id, field }) =>
    onUnreadable?.({ key: `${PREFIX}${key}`, id: id && `${PREFIX}${id}`, field }),
  );
  yield claims.filter(({ waits }) => waits);
}

export async function lookInCabinet(api: OzonApi, { externalId, address }: ClaimRef): Promise<ClaimSighting> {
  if (!address.posting) return { seen: "unreadable" };
  const rows = await allReturns(api, { posting_numbers: [address.posting] });
  const row = rows.find((one) => `${PREFIX}${idAt(one, "id")}` === externalId);
  if (!row) return { seen: rows.every((one) => idAt(one, "id")) ? "gone" : "unreadable" };
  const claim = claimSchema.safeParse(row).data;
  return claim ? { seen: "present", claim } : { seen: "unreadable" };
}
