import { fold } from "../text/fold.ts";

const NATIONAL_LETTERS: Record<string, string> = {
  і: "и",
  ї: "и",
  є: "е",
  ґ: "г",
  ў: "у",
  ә: "а",
  ғ: "г",
  қ: "к",
  ң: "н",
  ө: "о",
  ұ: "у",
  ү: "у",
  һ: "х",
  ҳ: "х",
  ҷ: "дж",
  ӣ: "и",
  ӯ: "у",
};

/** Lower case in the Russian alphabet, with ё as е. */
export function plainSpelling(word: string): string {
  return fold(word).text.replace(/[^а-я]/gu, (letter) => NATIONAL_LETTERS[letter] ?? letter);
}

/** A key shared by the passport spellings of one name: Гульнара, Гюльнара, Гулнора. */
export function looseSpelling(plain: string): string {
  return plain
    .replace(/[ьъ]/g, "")
    .replaceAll("дж", "ж")
    .replace(/[оя]/g, "а")
    .replace(/[еэый]/g, "и")
    .replaceAll("ю", "у")
    .replace(/(.)\1+/g, "$1");
}

const CYRILLIC = [..."абвгдежзийклмнопрстуфхцчшщъыьэюя"];
const ROMANISED = "a,b,v,g,d,e,zh,z,i,i,k,l,m,n,o,p,r,s,t,u,f,h,ts,ch,sh,sh,,i,,e,iu,ia".split(",");

/** Equal for the romanisations of one name: Yuliya, Julia, Iuliia. */
export function latinKey(latin: string): string {
  return latin
    .toLowerCase()
    .replaceAll("x", "ks")
    .replaceAll("w", "v")
    .replaceAll("ph", "f")
    .replaceAll("kh", "h")
    .replace(/^chr/, "kr")
    .replace(/ck|c(?!h)|q/g, "k")
    .replace(/d[jz]h?/g, "dzh")
    .replace(/[yj]/g, "i")
    .replace(/(.)\1+/g, "$1")
    .replaceAll("ie", "e");
}

/** Two keys for a name with ё, which is written both ways: Alena, Alyona. */
export function latinKeysOf(name: string): string[] {
  const romanised = name.toLowerCase().replace(/[а-я]/g, (letter) => ROMANISED[CYRILLIC.indexOf(letter)] ?? "");
  return ["e", "io"].map((yo) => latinKey(romanised.replaceAll("ё", yo)));
}
