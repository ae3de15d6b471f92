import type { OrderVerdict } from "./order/figures.ts";
import type { Share } from "./terms.ts";

/** The few figures that a chat message has room for. */
export type StudySummary = {
  id: number;
  name: string;
  day: string;
  provisional: boolean;
  simulated: boolean;
  valid: Share;
  /** Proposals that wait for a person. */
  open: number;
} & (
  | {
      kind: "visibility";
      brands: { brand: string; own: boolean; recommended: Share; first: Share }[];
      jaccard: number | null;
    }
  | {
      kind: "order";
      systems: {
        system: string;
        verdict: OrderVerdict;
        p: number;
        byOffer: { name: string; chosen: Share }[];
        byPosition: Share[];
        gaps: string[];
      }[];
    }
);
