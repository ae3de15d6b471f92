import { z } from "zod";
import { id, moment } from "./items.ts";

export const claimInput = z.strictObject({
  text: z.string().default(""),
  productId: id.optional(),
  orderId: id.optional(),
  /** In roubles. */
  price: z.number().positive().default(1500),
  photos: z.int().min(0).default(0),
  reason: z.enum(["defect", "wrong_item", "does_not_fit"]).default("defect"),
  /** The marketplace's own ids. Left out, they are its usual ones. */
  actions: z.array(id).optional(),
  /** On Ozon, an FBO or FBS claim, which the API can only list. */
  cabinetOnly: z.boolean().default(false),
  createdAt: moment.optional(),
});

export interface SandboxDecision {
  action: string;
  comment: string;
  reason?: string;
  /** In roubles. */
  amount?: number;
}

export interface SandboxClaim extends z.output<typeof claimInput> {
  /** In the marketplace's format. */
  id: string;
  productId: string;
  orderId: string;
  createdAt: Date;
  /** The buyer has taken it back. */
  withdrawn: boolean;
  /** Oldest first. Reads don't show one before `hiddenUntil`, which is a time of `performance.now`. */
  decisions: (SandboxDecision & { hiddenUntil: number })[];
}

/** One shop's return claims. Tests and the demo play the buyers and the seller's cabinet through it. */
export class SandboxClaims {
  /** False as for a token without the right. */
  allowed = true;
  /** False where the token lets claims be read, but not decided. */
  writable = true;
  /** Every well-formed decision that reached the API, even a repeated one, so that doubles can be counted. */
  readonly writes: (SandboxDecision & { claimId: string })[] = [];

  readonly #claims = new Map<string, SandboxClaim>();

  constructor(
    private readonly newId: () => string,
    private readonly readLagMs: () => number,
    private readonly fallbackProductId: () => string,
  ) {}

  open(input: z.input<typeof claimInput>): SandboxClaim {
    const given = claimInput.parse(input);
    const { productId = this.fallbackProductId(), createdAt = new Date() } = given;
    const { orderId = `${70_000_001 + this.#claims.size}` } = given;
    const claim = { ...given, id: this.newId(), productId, orderId, createdAt, withdrawn: false, decisions: [] };
    this.#claims.set(claim.id, claim);
    return claim;
  }

  /** In the order they were opened. */
  all(): SandboxClaim[] {
    return [...this.#claims.values()];
  }

  find(id: string): SandboxClaim | undefined {
    return this.#claims.get(id);
  }

  /** Somebody decides outside the API, so nothing is added to `writes`. `action` is the marketplace's own id. */
  decideInCabinet(claim: SandboxClaim, action: string): void {
    claim.decisions.push({ action, comment: "", hiddenUntil: 0 });
  }

  // The methods below are for the stand-ins' HTTP routes.

  /** With `dropped`, it changes nothing: a false success, or a decision that the claim no longer takes. */
  decide(claim: SandboxClaim, decision: SandboxDecision, { dropped = false } = {}): void {
    this.writes.push({ claimId: claim.id, ...decision });
    if (!dropped) claim.decisions.push({ ...decision, hiddenUntil: performance.now() + this.readLagMs() });
  }

  /** The claim's decisions as a lagging read sees them. Setting the shop's lag to zero releases them all. */
  readable(claim: SandboxClaim): SandboxDecision[] {
    return claim.decisions.filter(({ hiddenUntil }) => this.readLagMs() === 0 || hiddenUntil <= performance.now());
  }
}
