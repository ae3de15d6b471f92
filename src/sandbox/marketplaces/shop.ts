import type { z } from "zod";
import type { MarketplaceName } from "../../domain/marketplace.ts";
import { FaultPlan } from "../fault-plan.ts";
import { SandboxChats } from "./chats.ts";
import { SandboxClaims } from "./claims.ts";
import { type Access, type Fault, type FaultRule, faultRule, strikes } from "./faults.ts";
import {
  type BuyerComment,
  type Item,
  itemChanges,
  MALFORMED_TIME,
  type PostedReply,
  type Product,
  productInput,
  type Question,
  questionInput,
  type Review,
  reviewInput,
} from "./items.ts";
import { OrderBook } from "./sales.ts";

/** What differs between marketplaces in a shop's own data. */
interface ShopSetup {
  name: string;
  marketplace: MarketplaceName;
  token: string;
  renewToken(): string;
  /** An id in the marketplace's format, for an item or a reply. */
  newId(): string;
  /** For a marketplace whose chats or claims have ids of another format. */
  newChatId?(): string;
  newClaimId?(): string;
}

interface ReplyVersion {
  text: string;
  edits: number;
  writtenAt: number;
  lagMs: number;
}

const FIRST_PRODUCT_ID = 210_450_001;

/**
 * One seller's shop, the same for every marketplace's stand-in. Tests and the demo play the buyers, the moderators and
 * the seller's cabinet through it. Items are live objects: their replies appear in place.
 */
export class SandboxShop {
  readonly name: string;
  readonly marketplace: MarketplaceName;
  token: string;
  /** With "manual", replies wait for `moderate`. */
  moderation: "instant" | "manual" = "instant";
  /** How long a write stays invisible to reads. Lowering it also releases writes that are still hidden. */
  readLagMs = 0;
  /** Every well-formed reply write that got through, even if it was then ignored, so that duplicates can be counted. */
  readonly writes: { itemId: string; text: string; edit: boolean }[] = [];
  /** Status 0 means that no response was given. */
  readonly calls: { method: string; path: string; status: number }[] = [];
  /** Ids of the items that reads give with a time that is not one. */
  readonly malformed = new Set<string>();
  /** Paths that the marketplace has switched off. */
  readonly retiredMethods = new Set<string>();
  /** Rewrites the JSON of each successful response, as a marketplace that has changed its format would. */
  reshape: ((json: string, path: string) => string) | undefined;
  /** How far the time in responses' headers is behind this machine's, as when this machine's clock runs ahead. */
  clockLagMs = 0;
  readonly orders = new OrderBook((id) => this.product(id));
  readonly chats = new SandboxChats(
    () => this.#setup.newChatId?.() ?? this.#setup.newId(),
    () => this.readLagMs,
  );
  readonly claims = new SandboxClaims(
    () => this.#setup.newClaimId?.() ?? this.#setup.newId(),
    () => this.readLagMs,
    () => this.#fallbackProduct().id,
  );

  readonly #setup: ShopSetup;
  readonly #products = new Map<string, Product>();
  readonly #items = new Map<string, Item>();
  readonly #versions = new WeakMap<PostedReply, ReplyVersion[]>();
  readonly #faults = new FaultPlan<FaultRule>();
  readonly #tokens = new Map<string, "active" | "revoked">();
  #defaultProduct: Product | undefined;

  constructor(setup: ShopSetup) {
    this.#setup = setup;
    this.name = setup.name;
    this.marketplace = setup.marketplace;
    this.token = setup.token;
    this.#tokens.set(setup.token, "active");
  }

  addProduct(input: z.input<typeof productInput>): Product {
    const { id = this.#freeProductId(), vendorCode = `ART-${id}`, ...card } = productInput.parse(input);
    // Every marketplace numbers its products.
    if (!/^[1-9]\d*$/.test(id)) throw new Error(`A product id is a positive whole number, not "${id}"`);
    const product = { id, vendorCode, ...card, updatedAt: new Date() };
    this.#products.set(id, product);
    return product;
  }

  products(): Product[] {
    return [...this.#products.values()];
  }

  product(id: string): Product {
    const product = this.#products.get(id);
    if (!product) throw new Error(`${this.name} has no product ${id}`);
    return product;
  }

  categoryOf(product: Product): string | undefined {
    return product.category ?? this.orders.categoryOf(product);
  }

  addReview(input: z.input<typeof reviewInput>): Review {
    const review = reviewInput.parse(input);
    const { text = "", pros = "", cons = "", tags = [], buyerName = "", photos = 0 } = review;
    return this.#add({
      ...review,
      ...this.#newItem(review),
      kind: "review",
      text,
      pros,
      cons,
      tags,
      buyerName,
      photos,
    });
  }

  addQuestion(input: z.input<typeof questionInput>): Question {
    const question = questionInput.parse(input);
    return this.#add({ ...this.#newItem(question), kind: "question", text: question.text, hidden: false });
  }

  /** In the order they were added. */
  items(): Item[] {
    return [...this.#items.values()];
  }

  findItem(id: string): Item | undefined {
    return this.#items.get(id);
  }

  editItem(id: string, changes: z.input<typeof itemChanges>): Item {
    const item = this.#item(id);
    const schema = item.kind === "review" ? itemChanges : itemChanges.pick({ text: true });
    const given = Object.entries(schema.parse(changes)).filter(([, value]) => value !== undefined);
    return Object.assign(item, Object.fromEntries(given));
  }

  deleteItem(id: string): void {
    this.#items.delete(this.#item(id).id);
  }

  /** Somebody answers outside the API, so nothing is added to `writes`. */
  answerInCabinet(id: string, text: string): PostedReply {
    return this.addReply(this.#item(id), text);
  }

  /** The seller has dealt with the item, with or without a reply, so the marketplace lists it as waiting no more. */
  closeInCabinet(item: Item): void {
    item.viewed = true;
    if (item.kind === "review") item.archived = true;
  }

  commentAsBuyer(id: string, text: string): BuyerComment {
    const comment = { id: this.#setup.newId(), text, createdAt: new Date() };
    this.#item(id).comments.push(comment);
    return comment;
  }

  /** Also accepts a copy from `readableReplies`. The reply disappears from reads at once, whatever their lag. */
  deleteReply(item: Item, reply: PostedReply): void {
    const index = item.replies.findIndex(({ id }) => id === reply.id);
    if (index < 0) throw new Error(`Item ${item.id} has no reply ${reply.id}`);
    item.replies.splice(index, 1);
  }

  /** Decides on the item's latest reply. */
  moderate(id: string, verdict: "published" | "rejected"): void {
    const reply = this.#item(id).replies.at(-1);
    if (!reply) throw new Error(`Item ${id} has no reply to moderate`);
    reply.status = verdict;
  }

  revokeToken(): void {
    this.#tokens.set(this.token, "revoked");
  }

  /** Revokes the current token and issues one with a full lifetime. */
  renewToken(): string {
    this.revokeToken();
    this.token = this.#setup.renewToken();
    this.#tokens.set(this.token, "active");
    return this.token;
  }

  fail(rule: z.input<typeof faultRule>): void {
    this.#faults.add(faultRule.parse(rule));
  }

  clearFaults(): void {
    this.#faults.clear();
  }

  // The public methods below are for the stand-ins' HTTP routes.

  tokenStatus(token: string): "active" | "revoked" | undefined {
    return this.#tokens.get(token);
  }

  takeFault(access: Access): Fault | undefined {
    return this.#faults.take((rule) => strikes(rule, access))?.fault;
  }

  /** When the item was written, in the marketplace's format unless it is `malformed`. */
  shownTime(item: Item, format: (date: Date) => string): string {
    return this.malformed.has(item.id) ? MALFORMED_TIME : format(item.createdAt);
  }

  addReply(item: Item, text: string): PostedReply {
    const reply: PostedReply = { id: this.#setup.newId(), text, status: "moderation", edits: 0, createdAt: new Date() };
    item.replies.push(reply);
    this.overwriteReply(reply, text);
    return reply;
  }

  editReply(reply: PostedReply, text: string): void {
    reply.edits += 1;
    this.overwriteReply(reply, text);
  }

  /** Replaces the text without spending an edit. */
  overwriteReply(reply: PostedReply, text: string): void {
    reply.text = text;
    reply.status = this.moderation === "instant" ? "published" : "moderation";
    const version = { text, edits: reply.edits, writtenAt: performance.now(), lagMs: this.readLagMs };
    this.#versions.set(reply, [...(this.#versions.get(reply) ?? []), version]);
  }

  /** The item's replies as a lagging read sees them. */
  readableReplies(item: Item): PostedReply[] {
    const now = performance.now();
    const arrived = ({ writtenAt, lagMs }: ReplyVersion) => writtenAt + Math.min(lagMs, this.readLagMs) <= now;
    return item.replies.flatMap((reply) => {
      const version = this.#versions.get(reply)?.findLast(arrived);
      return version ? [{ ...reply, text: version.text, edits: version.edits }] : [];
    });
  }

  /** Has a fast path for zero read lag, since a list calls it for every item. */
  showsReply(item: Item): boolean {
    return (this.readLagMs === 0 ? item.replies : this.readableReplies(item)).length > 0;
  }

  #item(id: string): Item {
    const item = this.#items.get(id);
    if (!item) throw new Error(`${this.name} has no review or question ${id}`);
    return item;
  }

  #newItem({ id, productId, createdAt }: { id?: string; productId?: string; createdAt?: Date }) {
    return {
      id: id ?? this.#setup.newId(),
      productId: productId === undefined ? this.#fallbackProduct().id : this.product(productId).id,
      createdAt: createdAt ?? new Date(),
      viewed: false,
      replies: [],
      comments: [],
    };
  }

  #add<T extends Item>(item: T): T {
    if (this.#items.has(item.id)) throw new Error(`${this.name} already has an item ${item.id}`);
    this.#items.set(item.id, item);
    return item;
  }

  #fallbackProduct(): Product {
    this.#defaultProduct ??= this.addProduct({ title: "Кружка керамическая", description: "Кружка для чая и кофе." });
    return this.#defaultProduct;
  }

  #freeProductId(): string {
    let id = FIRST_PRODUCT_ID + this.#products.size;
    while (this.#products.has(String(id))) id += 1;
    return String(id);
  }
}
