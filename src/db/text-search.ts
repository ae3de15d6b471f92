// Postgres's Russian text search. Its stemmer joins «молния» and «молнии» but not «шов» and «швы», so a query names every form.
import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { customType } from "drizzle-orm/pg-core";

const UPPER = "АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯё";
const LETTERS = sql.raw(`'${UPPER}', '${UPPER.toLowerCase().replaceAll("ё", "е")}'`);

export const tsvector = customType<{ data: string }>({ dataType: () => "tsvector" });

/** In lower case, with ё as е. `lower` leaves Cyrillic alone in a database that was made with the C locale. */
export const lowered = (text: SQLWrapper): SQL => sql`translate(lower(${text}), ${LETTERS})`;

export const searchable = (text: SQLWrapper): SQL => sql`to_tsvector('russian', ${lowered(text)})`;

/** A `tsquery` for any of a word's `forms`, which are separated by spaces. Null if they are all stop words. */
export const anyForm = (forms: SQLWrapper): SQL =>
  sql`(select string_agg(quote_literal(stem), ' | ')::tsquery from unnest(tsvector_to_array(${searchable(forms)})) as stem)`;
