import { z } from "zod";
import type { Brand } from "../terms.ts";
import { addressOf, hostOf, registrable } from "./sites.ts";
import { keyOf } from "./tokens.ts";

const MOST_BRANDS = 200;
const MOST_ALIASES = 100;
const MOST_DOMAINS = 20;
const LONGEST_NAME = 100;

const name = z
  .string("must be text")
  .trim()
  .max(LONGEST_NAME, `must be at most ${LONGEST_NAME} characters`)
  .regex(/[\p{L}\p{Nd}]/u, "must have a letter or a digit")
  .regex(/^\P{Cc}*$/u, "must be on one line");

/** A page is refused: `ozon.ru/seller/1` would make the whole marketplace the brand's own. */
function isSite(text: string): boolean {
  const url = addressOf(text);
  return url?.pathname === "/" && !url.search && !url.username && registrable(hostOf(text) ?? "") !== null;
}

const domain = z.string("must be text").trim().refine(isSite, "must be a domain such as example.ru, with no path");

const listOf = (item: z.ZodType<string>, most: number) =>
  z
    .array(item, "must be a list")
    .max(most, `must have at most ${most} items`)
    .nullish()
    .transform((list) => list ?? []);

const flag = z.boolean("must be true or false");

const brand = z.object(
  {
    name,
    aliases: listOf(name, MOST_ALIASES),
    domains: listOf(domain, MOST_DOMAINS),
    ambiguous: flag.nullish().transform((value) => value ?? false),
    own: flag.optional(),
  },
  'must be an object such as {"name": "…"}',
);

/** Two brands may share an alias or a domain, but not a name. Error messages are worded to follow a field path. */
export const brandsSchema: z.ZodType<Brand[]> = z
  .array(brand, "must be a list of brands")
  .min(1, "must have at least one brand")
  .max(MOST_BRANDS, `must have at most ${MOST_BRANDS} brands`)
  .superRefine((brands, context) => {
    const keys = brands.map((one) => keyOf(one.name));
    for (const [index, key] of keys.entries()) {
      const first = keys.indexOf(key);
      if (first === index) continue;
      context.addIssue({ code: "custom", path: [index, "name"], message: `repeats the name of brand ${first + 1}` });
    }
  });
