import { createHash } from "node:crypto";
import { get, omit } from "es-toolkit/compat";
import { z } from "zod";
import { id, text } from "./fields.ts";

/** A row of a list that could not be read. It holds none of the row's words. */
export interface Unreadable {
  /** Tells the row from the list's others: its id, or else a digest. */
  key: string;
  id: string | undefined;
  field: string;
}

export type OnUnreadable = (row: Unreadable) => void;

/** Accepts only the `known` statuses. An unknown one is quoted in the error's field path if it looks like a code. */
export function knownStatus(known: readonly string[], status: z.ZodType<string> = text) {
  return status.superRefine((value, context) => {
    if (known.includes(value)) return;
    context.addIssue({ code: "custom", params: { status: /^\w{1,60}$/.test(value) ? value : undefined } });
  });
}

const PROSE = /\p{Script=Cyrillic}\p{P}*\s+\p{Script=Cyrillic}/u;

/**
 * A bare rating may lack the text fields in `paths`. If such a row has prose outside `otherProse`, the API has moved
 * the text to another field, so the row is rejected rather than thanked or skipped as a bare rating.
 */
export function wordsInPlace(paths: readonly string[], otherProse: readonly string[] = []) {
  const inPlace = (row: unknown) =>
    paths.some((path) => get(row, path) !== undefined) || !PROSE.test(JSON.stringify(omit(Object(row), otherProse)));
  return z.unknown().refine(inPlace, { path: paths.slice(0, 1) });
}

/** The path of the first field that does not fit. A union is judged by its last choice, which should be the usual one. */
export function fieldOf({ issues }: z.ZodError): string {
  const path: PropertyKey[] = [];
  let status: unknown;
  for (let issue = issues[0]; issue; issue = issue.code === "invalid_union" ? issue.errors.at(-1)?.[0] : undefined) {
    path.push(...issue.path.filter((part) => typeof part === "string"));
    if (issue.code === "custom") status = issue.params?.status;
  }
  return `${path.join(".") || "(root)"}${status ? `=${status}` : ""}`;
}

export const idAt = (row: unknown, path: string) => id.safeParse(get(row, path)).data;

export function unreadableRow(row: unknown, id: string | undefined, error: z.ZodError): Unreadable {
  const key = id ?? createHash("sha256").update(JSON.stringify(row)).digest("base64url");
  return { key, id, field: fieldOf(error) };
}

/** The rows that fit. Each of the others is reported, under the id at `idPath` if that much can be read. */
export function readRows<Row>(
  schema: z.ZodType<Row>,
  given: readonly unknown[],
  idPath: string,
  onUnreadable?: OnUnreadable,
): Row[] {
  return given.flatMap((row) => {
    const parsed = schema.safeParse(row);
    if (parsed.success) return [parsed.data];
    onUnreadable?.(unreadableRow(row, idAt(row, idPath), parsed.error));
    return [];
  });
}
