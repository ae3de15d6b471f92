import type { Relation } from "../../../domain/analyst/relations.ts";

export type ReadRelation = (relation: Relation, columns: string[]) => AsyncIterable<unknown[][]>;

export type Fenced =
  | { ok: true; columns: string[]; rows: (string | null)[][]; more: boolean; relations: Relation[] }
  | { ok: false; cause: "refused" | "failed" | "too_slow" | "too_big" | "busy"; message: string };

export async function runFenced(_sql: string, _read: ReadRelation, _signal?: AbortSignal): Promise<Fenced> {
  return { ok: false, cause: "refused", message: "No SQL is admitted yet." };
}
