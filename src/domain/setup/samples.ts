import { type BuyerMessage, buyerWords } from "../replies/buyer-message.ts";

const TRIAL_SIZE = 10;

/** Far apart first, so that even a few drafts show both ends. */
const RATINGS = [5, 1, 3, 4, 2, null];

type Review = Pick<BuyerMessage, "rating" | "text" | "pros" | "cons" | "tags">;

/** Picks varied reviews out of any number, holding only a few at a time. */
export class SamplePicker<Item extends Review> {
  /** In the order of preference: unanswered with words, answered with words, bare ratings. */
  private readonly tiers: [Item[], Item[], Item[]] = [[], [], []];

  offer(item: Item, answered: boolean): void {
    const words = buyerWords(item);
    if (words === "" && item.rating === null) return;
    const tier = this.tiers[words === "" ? 2 : answered ? 1 : 0];
    if (tier.filter(({ rating }) => rating === item.rating).length === TRIAL_SIZE) return;
    const known = this.tiers.flat().some((other) => other.rating === item.rating && buyerWords(other) === words);
    if (!known) tier.push(item);
  }

  /** How many more reviews with words the trial could use. */
  get lacking(): number {
    return Math.max(TRIAL_SIZE - this.tiers[0].length - this.tiers[1].length, 0);
  }

  picked(): Item[] {
    const inTurn = (tier: Item[]) => {
      const byRating = RATINGS.map((stars) => tier.filter(({ rating }) => rating === stars));
      return Array.from({ length: TRIAL_SIZE }, (_, turn) => byRating.flatMap((items) => items[turn] ?? [])).flat();
    };
    return this.tiers.flatMap(inTurn).slice(0, TRIAL_SIZE);
  }
}
