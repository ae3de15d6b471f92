import type { ReplyUnderCheck } from "../../../src/domain/gates/check-reply.ts";
import type { Example } from "../../../src/domain/gates/rule.ts";

/** Fills a rule's example out to a whole input: by default, a review with no words. */
export function underCheck(example: Example): ReplyUnderCheck {
  const { reply, ...fields } = typeof example === "string" ? { reply: example } : example;
  return {
    reply,
    message: {
      kind: "review",
      marketplace: "wildberries",
      product: "",
      card: "",
      rating: null,
      buyerName: "",
      text: "",
      pros: "",
      cons: "",
      tags: [],
      ...fields,
    },
  };
}
