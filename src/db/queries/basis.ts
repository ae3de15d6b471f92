// Records what a draft rests on, and finds out whether that still stands.
import { createHash } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import { isRepeatedIn } from "../../domain/facts/fact.ts";
import type { Entry } from "../../domain/knowledge/entry.ts";
import { isPlaced } from "../../domain/knowledge/entry.ts";
import { placedText } from "../../domain/knowledge/placed.ts";
import { type Basis, compareBasis, type FactVersion } from "../../domain/replies/basis.ts";
import { isQuotedFrom } from "../../domain/replies/quotes.ts";
import { signedUnlessOwn } from "../../domain/voice/signature.ts";
import { brandSignatures, brandVoice, type VoiceSettings, voiceIn } from "../../domain/voice/voice.ts";
import type { Db } from "../database.ts";
import { isAnyOf, prepared } from "../prepared.ts";
import { facts } from "../schema/facts.ts";
import type { Reply, Revision } from "../schema/replies.ts";
import { products, type Shop } from "../schema/shops.ts";
import { isInForce } from "./facts.ts";

/** Undefined for the empty text, which is a setting that the seller has not made. */
function digest(text: string): string | undefined {
  return text === "" ? undefined : createHash("sha256").update(text).digest("hex").slice(0, 12);
}

const templatesDigest = ({ templates }: VoiceSettings, stars: number | null) =>
  digest(templates[stars ?? 0]?.join("\n\n") ?? "");

export const stopWordsDigest = ({ stopWords }: VoiceSettings) => digest(stopWords.join("\n"));

function versionsOf(seen: readonly Entry[], isCited: (fact: Entry) => boolean): FactVersion[] | undefined {
  if (seen.length === 0) return undefined;
  return seen.map((fact) => ({ id: fact.id, version: fact.answerVersion, ...(isCited(fact) && { cited: true }) }));
}

function placedAmong(used: readonly Entry[]): string[] | undefined {
  const placed = used.filter(isPlaced).map(placedText);
  return placed.length > 0 ? placed : undefined;
}

/** Where brands have signatures, having none is recorded too, so that the draft gains one when its product does. */
export function signatureOf(text: string, voice: VoiceSettings): string | undefined {
  if (voice.signature === "") return brandSignatures(voice).length > 0 ? "" : undefined;
  return text.endsWith(voice.signature) ? voice.signature : undefined;
}

/** `stars` are those of a bare rating, the only message that gets the shop's own wordings. */
export function templateBasis(text: string, voice: VoiceSettings, stars: number | null): Basis {
  return {
    signature: signatureOf(text, voice),
    templates: templatesDigest(voice, stars),
    stopWords: stopWordsDigest(voice),
  };
}

/** What a model was given to write from. */
export interface Seen {
  shown: readonly Entry[];
  cited: readonly Entry[];
  card?: number;
  returnWording: boolean;
}

export function modelBasis(text: string, voice: VoiceSettings, { shown, cited, card, returnWording }: Seen): Basis {
  return {
    // A fact is evidence for the checker whether or not it is cited. Other entries count only where they were used.
    facts: versionsOf(
      shown.filter((entry) => entry.kind === "fact" || cited.includes(entry)),
      (entry) => cited.includes(entry) || isRepeatedIn(text, entry),
    ),
    placed: placedAmong(cited),
    card,
    signature: signatureOf(text, voice),
    returnWording: returnWording ? digest(voice.returnWording) : undefined,
    instructions: digest(voice.instructions),
    stopWords: stopWordsDigest(voice),
  };
}

/** A person's text is their own. It rests only on what it repeats, as when they have copied a draft to change a word. */
export function typedBasis(text: string, voice: VoiceSettings, known: readonly Entry[], used: readonly Entry[]): Basis {
  const repeated = known.filter((entry) => used.includes(entry) || isRepeatedIn(text, entry));
  return {
    facts: versionsOf(repeated, () => true),
    placed: placedAmong(used),
    signature: signatureOf(text, voice),
    returnWording: isQuotedFrom(voice.returnWording, text) ? digest(voice.returnWording) : undefined,
  };
}

const isNotOffSale = sql`(${facts.article} is null or exists (select from ${products}
  where ${products.shopId} = ${facts.shopId} and ${products.productId} = ${facts.article} and ${products.onSale}))`;

const factVersions = prepared((db) =>
  db
    .select({ id: facts.id, version: facts.answerVersion })
    .from(facts)
    .where(and(isAnyOf(facts.id, "ids"), isInForce, isNotOffSale)),
);

const cardsOf = prepared((db) => {
  const { productId, version, brand, category, onSale } = products;
  return db
    .select({ productId, version, brand, category, onSale })
    .from(products)
    .where(and(eq(products.shopId, sql.placeholder("shopId")), isAnyOf(productId, "ids")));
});

export interface Resting {
  reply: Pick<Reply, "productId" | "rating">;
  draft: Pick<Revision, "basis" | "text">;
}

/** An unsigned draft is to gain its brand's first signature too. One that a person has signed their own way gains none. */
function withAbsentSignature({ basis, text }: Resting["draft"], voice: VoiceSettings, brand?: string): Basis {
  if (!text || basis.signature || !voice.signature) return basis;
  const awaits = basis.signature === "" || brandVoice(voice, brand)?.signature !== undefined;
  return { ...basis, signature: awaits && signedUnlessOwn(text, voice) !== text ? "" : undefined };
}

/**
 * Reads what these drafts of a shop rest on, and returns a function that compares any of them with it and gives its
 * product's voice. The answer holds for as long as the shop is locked. Drafts that rest on no fact and no card cost no
 * query, unless a brand has its own signature.
 */
export async function readStanding(db: Db, shop: Shop, drafts: readonly Resting[]) {
  const settings = voiceIn(shop);
  const signsByBrand = brandSignatures(settings).length > 0;
  const factIds = new Set(drafts.flatMap(({ draft }) => draft.basis.facts?.map(({ id }) => id) ?? []));
  const productIds = new Set(
    drafts.flatMap(({ reply, draft }) => ((draft.basis.card || signsByBrand) && reply.productId) || []),
  );
  const inForce = factIds.size > 0 ? await factVersions(db, { ids: [...factIds] }) : [];
  const cards = productIds.size > 0 ? await cardsOf(db, { shopId: shop.id, ids: [...productIds] }) : [];
  const shared = {
    facts: new Map(inForce.map(({ id, version }) => [id, version])),
    returnWording: digest(settings.returnWording),
    instructions: digest(settings.instructions),
  };
  return ({ reply, draft }: Resting) => {
    const card = cards.find(({ productId }) => productId === reply.productId) ?? null;
    const voice = voiceIn(shop, card);
    const compared = compareBasis(withAbsentSignature(draft, voice, card?.brand), {
      ...shared,
      signature: voice.signature,
      card: card?.version,
      templates: templatesDigest(voice, reply.rating),
    });
    return { ...compared, voice };
  };
}

export async function checkBasis(db: Db, shop: Shop, resting: Resting) {
  return (await readStanding(db, shop, [resting]))(resting);
}
