import { eq } from "drizzle-orm";
import { saveEntries } from "../../src/app/knowledge/facts/save-entries.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { WHOLE_SHOP } from "../../src/domain/knowledge/entry.ts";

const BLANK = {
  ...WHOLE_SHOP,
  question: "",
  topic: null,
  article: null,
  answerVersion: 1,
  conflicts: [],
  doubted: false,
};

export const entry = (kind, answer, fields = {}) => ({ ...BLANK, kind, answer, ...fields });

/** Stores entries as they are, with no check of rights or wording. Returns their ids. */
export function teach({ db }, { id }, entries) {
  return db.transaction(async (tx) => {
    const [shop] = await tx.select().from(shops).where(eq(shops.id, id)).for("no key update");
    return (await saveEntries(tx, shop, entries)).added.map((added) => added.id);
  });
}
