import type { MessageKind } from "../../../domain/marketplace.ts";
import type { BuyerComment, Item, PostedReply } from "../items.ts";
import type { Account, Authorized } from "./account.ts";
import { refuse } from "./responses.ts";

const STATUSES = { moderation: "UNMODERATED", published: "PUBLISHED", rejected: "BANNED" };

/** A comment on a review or an answer to a question, the seller's or a buyer's. */
export type Entry = (PostedReply | BuyerComment) & { item: Item };

type Caller = Authorized["Variables"];

export function findItem({ shop }: Account, kind: MessageKind, id: string): Item {
  const item = shop.findItem(id);
  return item?.kind === kind ? item : refuse(404, `there is no such ${kind}`);
}

/** What a read finds under one item, or by the entries' own ids. */
export function findEntries(account: Account, kind: MessageKind, itemId?: string, ids?: string[] | null): Entry[] {
  const { shop } = account;
  const under = (item: Item) => [...shop.readableReplies(item), ...item.comments].map((entry) => ({ ...entry, item }));
  if (itemId !== undefined) return under(findItem(account, kind, itemId));
  if (!ids) refuse(400, `give either a ${kind}'s id or a list of ids`);
  return shop
    .items()
    .filter((item) => item.kind === kind)
    .flatMap(under)
    .filter(({ id }) => ids.includes(id));
}

export function presentEntry({ shop, settings }: Account, entry: Entry) {
  const sellers = "status" in entry;
  const author = sellers ? { type: "BUSINESS", name: shop.name } : { type: "USER", name: "Покупатель" };
  return {
    id: BigInt(entry.id),
    text: entry.text,
    canModify: sellers && settings.editableReplies,
    author: settings.replyAuthors === "shown" ? author : undefined,
    status: sellers ? STATUSES[entry.status] : "PUBLISHED",
  };
}

function ownReply({ shop, settings }: Account, kind: MessageKind, id: string): { item: Item; reply: PostedReply } {
  for (const item of shop.items()) {
    const reply = item.kind === kind && item.replies.find((candidate) => candidate.id === id);
    if (reply) return settings.editableReplies ? { item, reply } : refuse(400, "the reply can no longer be changed");
  }
  return refuse(404, "the seller has no such reply");
}

export function createReply({ account, fault }: Caller, kind: MessageKind, itemId: string, text: string): Entry {
  const { shop, settings } = account;
  const item = findItem(account, kind, itemId);
  if (item.kind === "review" && !(item.text || item.pros || item.cons) && settings.bareRatingReply === "refused") {
    refuse(400, "a review without text takes no comments");
  }
  shop.writes.push({ itemId, text, edit: false });
  if (fault === "false_success") {
    return { id: account.newId(), text, status: "moderation", edits: 0, createdAt: new Date(), item };
  }
  const same = settings.duplicateReply === "ignored" ? item.replies.find((reply) => reply.text === text) : undefined;
  return { ...(same ?? shop.addReply(item, text)), item };
}

export function editReply({ account, fault }: Caller, kind: MessageKind, id: string, text: string): Entry {
  const { item, reply } = ownReply(account, kind, id);
  account.shop.writes.push({ itemId: item.id, text, edit: true });
  if (fault !== "false_success") account.shop.editReply(reply, text);
  return { ...reply, text, item };
}

export function deleteReply({ account, fault }: Caller, kind: MessageKind, id: string): void {
  const { item, reply } = ownReply(account, kind, id);
  if (fault !== "false_success") account.shop.deleteReply(item, reply);
}
