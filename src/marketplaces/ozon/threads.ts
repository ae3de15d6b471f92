import type { PostedReply } from "../../domain/replies/posted.ts";
import { bodyOf, type OzonApi } from "./api.ts";
import { type Answer, answersSchema, commentsSchema } from "./schemas.ts";

const COMMENTS_PAGE = 100;
/** Pages overlap, so that a comment deleted meanwhile does not slide the seller's past the offset. */
const COMMENTS_STEP = 90;
/** Far beyond any real thread: reaching it means that paging does not advance. */
const MOST_PAGES = 100;

/**
 * The document's `oneOf` admits a review's id only beside a filter with no SKU. Whether the service itself takes an
 * empty filter is not known, so a refusal is followed by the request without one.
 */
async function commentsPage(api: OzonApi, request: object) {
  const path = "/v1/review/comment/list";
  const response = await api.read(path, { ...request, filter: {} });
  return bodyOf(commentsSchema, response.status === 400 ? await api.read(path, request) : response);
}

/** The seller's comments on a review, or undefined unless every page could be read. */
export async function sellerComments(api: OzonApi, reviewId: string): Promise<PostedReply[] | undefined> {
  const found = new Map<string | null, PostedReply>();
  for (let index = 0; index < MOST_PAGES; index++) {
    const request = { review_id: reviewId, limit: COMMENTS_PAGE, offset: index * COMMENTS_STEP, sort_dir: "ASC" };
    const page = await commentsPage(api, request);
    if (!page) return undefined;
    for (const comment of page.comments) if (comment) found.set(comment.id, comment);
    if (page.comments.length < COMMENTS_PAGE) return [...found.values()];
  }
  return undefined;
}

/** Everybody's answers to a question, or undefined unless every page could be read. */
export async function allAnswers(api: OzonApi, questionId: string, sku: bigint): Promise<Answer[] | undefined> {
  const found = new Map<string | null, Answer>();
  let cursor: string | undefined;
  for (let index = 0; index < MOST_PAGES; index++) {
    const request = { question_id: questionId, sku, last_id: cursor };
    const page = bodyOf(answersSchema, await api.read("/v1/question/answer/list", request));
    if (!page) return undefined;
    for (const answer of page.answers) found.set(answer.id, answer);
    // There is no `has_next` and no known page size, so a short page is not the end.
    if (page.answers.length === 0 || !page.last_id) return [...found.values()];
    if (page.last_id === cursor) return undefined;
    cursor = page.last_id;
  }
  return undefined;
}
