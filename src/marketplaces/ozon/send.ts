import type { MessageKind } from "../../domain/marketplace.ts";
import type { PostedReply } from "../../domain/replies/posted.ts";
import type { HttpResponse } from "../http.ts";
import { type ItemRef, MarketplaceError, type SendResult } from "../marketplace.ts";
import type { OzonApi } from "./api.ts";
import { errorMessage } from "./problems.ts";
import { CREATED_IDS, int64 } from "./schemas.ts";
import { allAnswers, sellerComments } from "./threads.ts";

export const CREATE_PATHS = { review: "/v1/review/comment/create", question: "/v1/question/answer/create" };
const DELETE_PATHS = { review: "/v2/review/comment/delete", question: "/v1/question/answer/delete" };
const LONGEST_DETAIL = 300;

const notDeleted = (): SendResult => ({
  outcome: "not_sent",
  error: new MarketplaceError("unavailable", "Ozon did not confirm deleting the earlier reply"),
});

export const refusalIn = (response: HttpResponse): Extract<SendResult, { outcome: "refused" }> => ({
  outcome: "refused",
  detail: errorMessage(response).slice(0, LONGEST_DETAIL) || `HTTP ${response.status}`,
});

function judge(kind: MessageKind, response: HttpResponse): SendResult {
  if (response.status < 300)
    return { outcome: "accepted", postedId: CREATED_IDS[kind].safeParse(response.body).data ?? null };
  return /publish delayed/i.test(errorMessage(response)) ? { outcome: "too_early" } : refusalIn(response);
}

/** Returns what stands in the way of a new reply, or nothing once the earlier one is out of the buyers' sight. */
async function withdraw(api: OzonApi, item: ItemRef, sku: bigint | undefined, earlier: PostedReply) {
  const { kind, externalId } = item;
  const visible = earlier.status !== "rejected";
  if (earlier.id === null || sku === undefined) return visible ? notDeleted() : undefined;

  const request = kind === "review" ? { comment_id: earlier.id, sku } : { answer_id: earlier.id, sku };
  const result = await api.write(DELETE_PATHS[kind], request, (response) => judge(kind, response));
  // A rejected reply does no harm if it stays. It is deleted only so that its verdict is not taken for the next one's.
  if (!visible) return undefined;
  if (result.outcome === "not_sent" || result.outcome === "refused") return result;
  if (result.outcome !== "accepted") return notDeleted();

  // A delete's response is empty, so the deletion is verified by a read before risking a second public reply.
  try {
    const left = await (kind === "review" ? sellerComments(api, externalId) : allAnswers(api, externalId, sku));
    return left?.every(({ id }) => id !== earlier.id) ? undefined : notDeleted();
  } catch (error) {
    return error instanceof MarketplaceError ? { outcome: "not_sent" as const, error } : notDeleted();
  }
}

/** Ozon cannot edit a reply, so `replaces` is deleted first. It stays deleted if the new one then fails. */
export async function send(api: OzonApi, item: ItemRef, text: string, replaces?: PostedReply): Promise<SendResult> {
  const { kind, externalId } = item;
  const sku = int64.transform(BigInt).safeParse(item.productId).data;
  if (kind === "question" && sku === undefined) {
    return { outcome: "refused", detail: "Ozon takes an answer only with the product's SKU, which is not known" };
  }
  const obstacle = replaces && (await withdraw(api, item, sku, replaces));
  if (obstacle) return obstacle;

  const request =
    kind === "review"
      ? { review_id: externalId, text, mark_review_as_processed: true }
      : { question_id: externalId, sku, text };
  return api.write(CREATE_PATHS[kind], request, (response) => judge(kind, response));
}
