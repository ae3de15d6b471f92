// Settles a new proposal against what the shop knows and what has been proposed before.

import { isEqual, union } from "es-toolkit";
import { type Scope, WHOLE_SHOP } from "../knowledge/entry.ts";
import { isSameWording } from "../replies/quotes.ts";
import { covers, disagree, FEWEST_ROOTS, gistOf } from "./gist.ts";
import { type Catalogue, MOST_PRODUCTS, MOST_SOURCES, type Proposal, widened } from "./proposal.ts";

export type Placed = Proposal & { wide: Scope | null };
type Earlier = Omit<Placed, "replyId"> & { id: number; state: string; replyId: number | null };

/** A scope for each entry that a proposal would become. */
export function scopesOf({ wide, productIds }: Pick<Placed, "wide" | "productIds">): Scope[] {
  return wide ? [wide] : productIds.map((productId) => ({ ...WHOLE_SHOP, productId }));
}

/** Makes a test of whether any of these scopes takes a product in. */
export function takingIn(scopes: readonly Scope[], catalogue: Catalogue): (productId: string) => boolean {
  const named = new Set(scopes.map(({ productId }) => productId));
  const wider = scopes.filter(({ productId }) => productId === null);
  const fits = (name: string | null, own = "") => name === null || name.toLowerCase() === own.toLowerCase();
  return (id) =>
    named.has(id) ||
    wider.some(
      ({ brand, category }) => fits(brand, catalogue.get(id)?.brand) && fits(category, catalogue.get(id)?.category),
    );
}

/** A person may have reworded it, so the seller's own sentences count too. */
const repeats = (old: Earlier, fresh: Proposal) =>
  covers(old, fresh) || covers({ question: old.question, answer: old.quote }, fresh);

interface Settled {
  add?: Placed;
  /** Of a proposal that waits. */
  change?: { id: number; to: Partial<Placed> };
}

/** `known` are the scopes in which an entry or a card says the same. */
export function settle(
  found: Proposal,
  earlier: readonly Earlier[],
  known: readonly Scope[],
  catalogue: Catalogue,
): Settled {
  const placed = <Some extends Pick<Proposal, "general" | "productIds">>(one: Some) => ({
    ...one,
    wide: widened(one, catalogue),
  });
  const same = earlier.filter((old) => repeats(old, found));
  // A bare «да» that was declined for one product may be right for another.
  if (gistOf(found.answer).roots.size >= FEWEST_ROOTS && same.some(({ state }) => state === "declined")) return {};
  const said = [...known, ...same.flatMap(scopesOf)];
  const isSaid = takingIn(said, catalogue);
  const productIds = found.productIds.filter((id) => !isSaid(id));
  const { wide } = placed(found);
  if (said.some((scope) => isEqual(scope, wide)) || (productIds.length === 0 && said.length > 0)) return {};
  const fresh = placed({ ...found, productIds });

  const isTwin = (old: Earlier) => (old.general && fresh.general) || isSameWording(old.answer, fresh.answer);
  const twin = same.find((old) => old.state === "waiting" && old.kind === fresh.kind && isTwin(old));
  if (twin) {
    const to = placed({
      general: twin.general && fresh.general,
      productIds: union(twin.productIds, productIds).slice(0, MOST_PRODUCTS),
      // Edits are counted anew each time, so they take in those that the twin has counted.
      asked: productIds.length < found.productIds.length ? Math.max(twin.asked, fresh.asked) : twin.asked + fresh.asked,
      sourceIds: union(twin.sourceIds, fresh.sourceIds).slice(0, MOST_SOURCES),
    });
    return { change: { id: twin.id, to } };
  }

  const isMet = (old: Earlier) => isEqual(scopesOf(old), scopesOf(fresh)) && disagree(old, fresh);
  const rival = earlier.find((old) => old.state !== "declined" && isMet(old));
  if (!rival) return { add: fresh };
  const waits = rival.state === "waiting";
  const asked = rival.asked + fresh.asked;
  if (rival.saidAt >= fresh.saidAt)
    return waits && rival.outdatedId === null
      ? { change: { id: rival.id, to: { asked, outdatedId: fresh.replyId } } }
      : {};
  const newer = { ...fresh, outdatedId: rival.replyId };
  return waits ? { change: { id: rival.id, to: { ...newer, asked } } } : { add: newer };
}
