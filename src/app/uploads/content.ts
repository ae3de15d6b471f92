import { and, asc, eq, gte } from "drizzle-orm";
import { chunk, range } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import type { FileJob } from "../../db/schema/files.ts";
import { fileParts } from "../../db/schema/files.ts";

/** Small, since a backup fetches hundreds of rows at once. */
const PART_BYTES = 32_768;
const PARTS_PER_STATEMENT = 32;

/** Safe to repeat. Each statement is its own transaction, since the embedded store serves nobody else meanwhile. */
export async function saveContent(db: Db, { id }: FileJob, bytes: Buffer): Promise<void> {
  for (const numbers of chunk(range(Math.ceil(bytes.length / PART_BYTES)), PARTS_PER_STATEMENT)) {
    const parts = numbers.map((number) => ({
      jobId: id,
      number,
      content: bytes.toString("base64", number * PART_BYTES, (number + 1) * PART_BYTES),
    }));
    await db.insert(fileParts).values(parts).onConflictDoNothing();
  }
}

export async function loadContent(db: Db, { id }: FileJob): Promise<Buffer> {
  const parts: Buffer[] = [];
  for (;;) {
    const page = await db
      .select({ content: fileParts.content })
      .from(fileParts)
      .where(and(eq(fileParts.jobId, id), gte(fileParts.number, parts.length)))
      .orderBy(asc(fileParts.number))
      .limit(PARTS_PER_STATEMENT);
    parts.push(...page.map(({ content }) => Buffer.from(content, "base64")));
    if (page.length < PARTS_PER_STATEMENT) return Buffer.concat(parts);
  }
}

export async function dropContent(db: Db, { id }: FileJob): Promise<void> {
  await db.delete(fileParts).where(eq(fileParts.jobId, id));
}
