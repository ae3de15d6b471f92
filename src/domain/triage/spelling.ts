import { memoize } from "es-toolkit";

const LATIN = "abcehkmoptxyun";
const CYRILLIC = "авсенкмортхуип";
const STAND_INS: Record<string, string> = { "0": "о", "3": "з", "6": "б", "@": "а" };

/**
 * One spelling for a folded word however it is disguised: «урoооды», «ид0от». English words get Cyrillic letters too.
 * The result is unreadable, but rules pass through here as well, so a swapped letter can't hide «ignore».
 */
export function undisguise(word: string): string {
  return word
    .replace(/[a-z]/g, (letter) => CYRILLIC.charAt(LATIN.indexOf(letter)) || letter)
    .replace(/(?<=\p{L})[036@](?=\p{L})|^[036](?=\p{L}{5})/gu, (sign) => STAND_INS[sign] ?? sign)
    .replace(/(\p{L})\1{2,}/gu, "$1");
}

const SOUND_ALIKE: [RegExp, string][] = [
  [/[ьъ]/g, ""],
  [/о/g, "а"],
  [/[еэяый]/g, "и"],
  [/щ/g, "ш"],
  [/з(?=[кпстфх])/g, "с"],
  [/тд/g, "д"],
  [/г$/g, "к"],
  [/(.)\1/g, "$1"],
];

/** Equal for a word and its spellings by ear: «мошенники» and «машеники», «подделка» and «потделка». */
export function soundOf(word: string): string {
  // The ≈ prefix keeps a phonetic key from colliding with a word of the same spelling.
  return `≈${SOUND_ALIKE.reduce((sound, [letters, heard]) => sound.replace(letters, heard), word)}`;
}

/** A rule word's spelling and phonetic key. Keys under five letters collide too often: «дерьм…», «дерматин». */
export const spellingsOf = memoize((word: string): readonly string[] => {
  const plain = undisguise(word.replaceAll("ё", "е"));
  const sound = soundOf(plain);
  return /^≈[а-я]{5,}$/.test(sound) ? [plain, sound] : [plain];
});
