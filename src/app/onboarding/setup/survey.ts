import { MESSAGE_KINDS, type MessageKind } from "../../../domain/marketplace.ts";
import type { BuyerMessage } from "../../../domain/replies/buyer-message.ts";
import { type Backlog, groupOf, noCounts, RECENT_DAYS } from "../../../domain/setup/backlog.ts";
import { SamplePicker } from "../../../domain/setup/samples.ts";
import { DAY } from "../../../domain/time.ts";
import { reads } from "../../../domain/tokens.ts";
import { type Item, type Marketplace, MarketplaceError } from "../../../marketplaces/marketplace.ts";
import { ADAPTERS } from "../../../marketplaces/registry.ts";
import type { App } from "../../app.ts";
import { messageAbout } from "../../shops/buyer-message.ts";
import { connectionTo } from "../../shops/connect.ts";
import { accessOf, type Setup } from "./setups.ts";

/** Of each kind. Keeps the wait near a minute, and leaves the hour's quota to the shop's first poll. */
const MOST_READ = { pages: 100, items: 50_000 };
const EVERYTHING = { from: null, recentFrom: null, archivedRatings: false };

/** For calls that a setup can do without: a marketplace error becomes undefined. */
function unlessRefused<Result>(call: Promise<Result> | undefined): Promise<Result | undefined> | undefined {
  return call?.catch((error) => {
    if (error instanceof MarketplaceError) return undefined;
    throw error;
  });
}

/** One reading of a shop, which stores nothing. */
export class Survey {
  readonly countedAt = new Date();
  readonly backlog: Backlog = { all: noCounts(), recent: noCounts(), commented: 0, uncounted: [] };
  private readonly picker = new SamplePicker<Item>();
  private readonly marketplace: Marketplace;

  constructor(
    app: App,
    private readonly setup: Setup,
    token: string,
  ) {
    const { accountId } = accessOf(setup);
    const connection = { ...connectionTo(app, setup.marketplace, token), accountId };
    this.marketplace = ADAPTERS[setup.marketplace].connect(connection);
  }

  /** While `retrying`, throws for an outage, so that it is tried again. Otherwise goes on with what it has. */
  async count(retrying: boolean): Promise<void> {
    for (const kind of MESSAGE_KINDS.filter((kind) => reads(this.setup, kind))) {
      const whole = await this.countKind(kind).catch((error) => {
        if (!(error instanceof MarketplaceError) || (retrying && error.problem === "unavailable")) throw error;
        return false;
      });
      if (!whole) this.backlog.uncounted.push(kind);
    }
  }

  async sellerName(): Promise<string> {
    return this.setup.sellerName || ((await unlessRefused(this.marketplace.sellerName())) ?? "");
  }

  /** The reviews for the trial, with their product cards. */
  async samples(): Promise<BuyerMessage[]> {
    if (this.picker.lacking > 0) {
      for (const item of (await unlessRefused(this.marketplace.answeredReviews?.())) ?? [])
        this.picker.offer(item, true);
    }
    const picked = this.picker.picked();
    const productIds = [...new Set(picked.flatMap(({ productId }) => productId ?? []))];
    const wanted = productIds.length > 0 && !this.setup.warnings.includes("no_cards");
    const cards = wanted ? await unlessRefused(this.marketplace.productCards(productIds)) : [];
    return picked.map((item) => {
      const card = cards?.find(({ productId }) => productId === item.productId);
      return messageAbout(item, this.setup.marketplace, card && { title: card.title, card: card.text });
    });
  }

  private async countKind(kind: MessageKind): Promise<boolean> {
    const { backlog } = this;
    const recentFrom = this.countedAt.getTime() - RECENT_DAYS * DAY * 1000;
    const seen = new Set<string>();
    let pages = 0;
    let whole = true;
    const onUnreadable = () => {
      whole = false;
    };
    for await (const page of this.marketplace.waiting(kind, EVERYTHING, onUnreadable)) {
      if (++pages > MOST_READ.pages || seen.size >= MOST_READ.items) return false;
      for (const item of page) {
        if (seen.has(item.externalId)) continue;
        seen.add(item.externalId);
        if (kind === "review") this.picker.offer(item, item.commented === true);
        if (item.commented) {
          backlog.commented++;
          continue;
        }
        backlog.all[groupOf(item)]++;
        if (item.writtenAt.getTime() >= recentFrom) backlog.recent[groupOf(item)]++;
      }
    }
    return whole;
  }
}
