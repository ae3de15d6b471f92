import { sql } from "drizzle-orm";
import type { Topic } from "../../domain/replies/classification.ts";
import { replies } from "../schema/replies.ts";

export const lowRating = sql`${replies.rating} <= 3`;

export const classifiedAs = (name: "owner" | "sentiment") =>
  sql`coalesce(${replies.classification} ->> ${name}::text, 'none')`;

/** The classifier gave it any of these topics. */
export const about = (...topics: Topic[]) =>
  sql`coalesce(${replies.classification} -> 'topics' ?| ${`{${topics}}`}::text[], false)`;

export const complaint = sql`(${lowRating} or ${classifiedAs("sentiment")} in ('negative', 'mixed'))`;
