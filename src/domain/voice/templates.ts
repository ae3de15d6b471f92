import { uniq } from "es-toolkit";
import { ratingTemplate, templateParts } from "../replies/templates.ts";
import { signed } from "./signature.ts";
import type { VoiceSettings } from "./voice.ts";

const NAME = "\\{(?:имя|name)\\}";
/** Only a name that commas set off can be left out for a buyer who has none. Any other stays, and fails the gates. */
const AFTER_COMMA = new RegExp(`, ${NAME}(?:(,)(?= за )|(?=[,.!]|$))`, "giu");
const OPENING = new RegExp(`(?<=^|[.!?]\\s)${NAME}([,!]\\s+)(\\p{L})`, "giu");

/** A seller's own wording, addressed to this buyer. */
export function addressed(wording: string, name: string | null): string {
  return wording
    .replace(OPENING, (_, gap, letter) => (name ? `${name}${gap}${letter}` : letter.toUpperCase()))
    .replace(AFTER_COMMA, (_, comma = "") => (name ? `, ${name}${comma}` : ""));
}

/** The shop's unsigned reply to a rating with no text. */
export function shopTemplate({ templates }: VoiceSettings, stars: number, name: string | null, variant: number) {
  const own = templates[stars];
  const wording = own?.[variant % own.length];
  return wording === undefined ? ratingTemplate(stars, name, variant) : addressed(wording, name);
}

/** Every word that such a reply can have: whole wordings of the shop's own, or the parts of the standard ones. */
export function wordingsOf({ templates, signature }: VoiceSettings, stars: number) {
  const own = templates[stars];
  return own ? { own, signature } : { standard: templateParts(stars), signature };
}

export function signedTemplate(voice: VoiceSettings, stars: number, name: string | null): string {
  return signed(shopTemplate(voice, stars, name, 0), voice);
}

/** The wordings of a typed message, which an empty line separates. */
export function readWordings(typed: string): string[] {
  return uniq(typed.split(/\n\s*\n/).map((wording) => wording.trim())).filter(Boolean);
}
