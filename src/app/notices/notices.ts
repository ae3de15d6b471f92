import { inArray, sql } from "drizzle-orm";
import type { z } from "zod";
import type { Db } from "../../db/database.ts";
import { notices } from "../../db/schema/notices.ts";
import { members } from "../../db/schema/people.ts";

/** A kind of one-off message. Its content is stored as JSON, and put into words when it is sent. */
export interface NoticeKind<Content> {
  kind: string;
  schema: z.ZodType<Content>;
  /** Comes in quiet hours too: an alarm, or something that the person asked for. */
  urgent: boolean;
}

export function defineNotice<Content>(kind: string, schema: z.ZodType<Content>, { urgent = false } = {}) {
  return { kind, schema, urgent } satisfies NoticeKind<Content>;
}

/** Owes each of these members a message. With a `key`, they get it once however often it is owed. */
export async function notify<Content>(
  db: Db,
  personIds: readonly number[],
  { kind, urgent }: NoticeKind<Content>,
  content: NoInfer<Content>,
  key?: string,
): Promise<void> {
  if (personIds.length === 0) return;
  // A member who is being removed is skipped. The removal may be waiting for a row that the caller has locked.
  await db.execute(sql`insert into ${notices} (person_id, kind, key, content, urgent)
    select ${members.id}, ${kind}, ${key ?? null}, ${JSON.stringify(content)}::text::jsonb, ${urgent} from ${members}
    where ${inArray(members.id, [...personIds])} for key share skip locked
    on conflict do nothing`);
}
