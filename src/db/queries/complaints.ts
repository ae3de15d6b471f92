import { sql } from "drizzle-orm";
import { replies } from "../schema/replies.ts";

export const lowRating = sql`${replies.rating} <= 3`;

export const classifiedAs = (name: "owner" | "sentiment") =>
  sql`coalesce(${replies.classification} ->> ${name}::text, 'none')`;

export const complaint = sql`(${lowRating} or ${classifiedAs("sentiment")} in ('negative', 'mixed'))`;
