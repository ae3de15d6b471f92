/** A shop's wordings that shape a draft, other than the signature. */
export const WORDINGS = ["returnWording", "instructions", "templates"] as const;
type Wording = (typeof WORDINGS)[number];

/** What a draft rests on that the seller can take back. A part that it does not rest on is absent. */
export interface Basis extends Partial<Record<Wording, string>> {
  /** The facts that its writer saw and the other entries that it used, or what a person's text repeats. */
  facts?: FactVersion[];
  /** The actions and recommendations that it has word for word. Replies are compared without them. */
  placed?: string[];
  /** The version of the product's card. */
  card?: number;
  /** Stored in full, so that it can be stripped even after the shop changes it. Wordings are stored as digests. */
  signature?: string;
  /** A digest of the stop words that it was checked against. */
  stopWords?: string;
}

export interface FactVersion {
  id: number;
  version: number;
  /** The text quotes or repeats it. */
  cited?: true;
}

/** The current values of a basis's parts. `facts` maps the id of each fact in force to its version. */
export interface Standing extends Partial<Record<Wording, string>> {
  facts: ReadonlyMap<number, number>;
  card?: number;
  signature: string;
}

/** The parts of a basis that still stand, and the names of those that were taken back in whole or in part. */
export function compareBasis(basis: Basis, now: Standing): { kept: Basis; withdrawn: (keyof Basis)[] } {
  const kept = { ...basis, facts: basis.facts?.filter(({ id, version }) => now.facts.get(id) === version) };
  const withdrawn: (keyof Basis)[] = kept.facts?.length === basis.facts?.length ? [] : ["facts"];
  for (const part of ["card", "signature", ...WORDINGS] as const) {
    if (basis[part] === undefined || basis[part] === now[part]) continue;
    withdrawn.push(part);
    delete kept[part];
  }
  return { kept, withdrawn };
}

/** A rewrite keeps the earlier text's meaning, so it rests on all that the earlier text did. Only its signature is new. */
export function rewrittenBasis(earlier: Basis, added: Basis): Basis {
  const isCited = ({ id }: FactVersion) => added.facts?.some((fact) => fact.id === id && fact.cited);
  const before = (earlier.facts ?? []).map((fact): FactVersion => (isCited(fact) ? { ...fact, cited: true } : fact));
  const isNew = ({ id }: FactVersion) => !before.some((fact) => fact.id === id);
  const facts = [...before, ...(added.facts ?? []).filter(isNew)];
  const { signature, stopWords, placed } = added;
  return { ...added, ...earlier, signature, stopWords, placed, facts: facts.length > 0 ? facts : undefined };
}
