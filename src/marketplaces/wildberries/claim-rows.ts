import { z } from "zod";
import type { Attachment } from "../../domain/cases/case.ts";
import type { ClaimAction, Decision, Effect } from "../../domain/claims/claim.ts";
import type { Claim } from "../cases.ts";
import { id, label, listOf, readableRows, text } from "../fields.ts";
import { digestOf } from "../http.ts";
import { hundredths } from "../sales-amounts.ts";
import { wordsInPlace } from "../unreadable.ts";
import { moscowTime } from "./sales-rows.ts";

const STATUSES = ["waiting", "refused", "approved"] as const;
/** A return to the seller's own shop is approved first, and its receipt is confirmed later. */
export const AWAITS_RECEIPT = "awaits_receipt";
const CONFIRM_RECEIPT = "confirmreturngoodcc1";

const COMMENT = { min: 10, max: 1000 };

/** `leaves` matches the stage that the action leads to: the status, then `status_ex`. */
const ACTIONS = new Map<string, { effect: Effect; leaves: RegExp; comment?: ClaimAction["comment"] }>([
  ["approve1", { effect: "refund_after_inspection", leaves: /^approved:8$/ }],
  ["approve2", { effect: "refund_after_return", leaves: /^approved:10$/ }],
  ["autorefund1", { effect: "refund_buyer_keeps", leaves: /^approved:5$/ }],
  ["reject1", { effect: "refuse_no_defect", leaves: /^refused:/ }],
  ["reject2", { effect: "refuse_more_photos", leaves: /^refused:/ }],
  ["reject3", { effect: "refuse_service_centre", leaves: /^refused:/ }],
  ["rejectcustom", { effect: "refuse", leaves: /^refused:/, comment: { ...COMMENT, required: true } }],
  [
    "approvecc1",
    { effect: "accept_in_shop", leaves: /^awaits_receipt$|^approved:(?!5$)/, comment: { ...COMMENT, required: false } },
  ],
  [CONFIRM_RECEIPT, { effect: "confirm_receipt", leaves: /^approved:/ }],
]);

/** By ISO 4217's numbers. A price in any other currency is left out. */
const CURRENCIES: Record<number, string> = {
  51: "AMD",
  156: "CNY",
  398: "KZT",
  417: "KGS",
  643: "RUB",
  860: "UZS",
  933: "BYN",
  972: "TJS",
  981: "GEL",
};

/** Lets a refusal be told from a colleague's without keeping its words. */
const answerDigest = (answer: string) => digestOf(answer.replace(/\s+/g, " ").trim());

function actionOf(id: string): ClaimAction {
  const known = ACTIONS.get(id);
  if (!known) return { id, effect: "unknown", name: id, reasons: [] };
  return { id, effect: known.effect, name: "", reasons: [], ...(known.comment && { comment: known.comment }) };
}

const links = (kind: Attachment["kind"]) =>
  readableRows(
    z
      .string()
      .min(1)
      .transform((ref) => ({ kind, ref })),
  );

export const claimRow = wordsInPlace(["user_comment"], ["imt_name", "wb_comment", "origin_id_info"])
  .pipe(
    z.object({
      id,
      status: z.literal([0, 1, 2]),
      status_ex: z.int(),
      actions: listOf(id),
      user_comment: text,
      wb_comment: text,
      nm_id: id.nullish(),
      imt_name: text,
      srid: label,
      dt: moscowTime,
      price: hundredths.catch(0),
      currency_code: label,
      photos: links("image"),
      video_paths: links("video"),
    }),
  )
  .transform((row): Claim => {
    const awaitsReceipt = row.actions.includes(CONFIRM_RECEIPT) && !row.actions.includes("approvecc1");
    // A refused claim offers actions too, since it can be reconsidered, but it waits for nobody.
    const waits = row.status === 0 || (row.status === 2 && awaitsReceipt);
    const currency = CURRENCIES[Number(row.currency_code)];
    return {
      externalId: row.id,
      address: { answer: answerDigest(row.wb_comment) },
      waits,
      stage: waits && awaitsReceipt ? AWAITS_RECEIPT : `${STATUSES[row.status]}:${row.status_ex}`,
      text: row.user_comment,
      reason: "",
      price: currency && row.price > 0 ? { amount: row.price, currency } : null,
      // Sorted, since a change in their order would void a person's decision.
      actions: row.actions.toSorted().map(actionOf),
      cabinetOnly: waits && row.actions.length === 0,
      productId: row.nm_id ?? null,
      product: row.imt_name,
      orderId: row.srid || null,
      attachments: [...row.photos, ...row.video_paths],
      createdAt: row.dt,
      deadline: null,
    };
  });

export const claimsPage = z.object({ claims: listOf(z.unknown()), total: z.int() });

export function bearsOut({ stage, address }: Claim, { action, comment }: Decision): boolean {
  if (action === "rejectcustom" && address.answer !== answerDigest(comment)) return false;
  return ACTIONS.get(action)?.leaves.test(stage) ?? false;
}
