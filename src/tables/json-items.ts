import { FileProblem, type Place, shown } from "./file-problem.ts";

interface Item {
  place: Place;
  json: string;
}

/** The text of each line of JSON Lines, or of each item of one array, so that they are counted before any is parsed. */
export function jsonItems(text: string): Iterable<Item> {
  return /^\s*\[/.test(text) ? arrayItems(text.trim()) : lines(text);
}

function* lines(text: string): Iterable<Item> {
  for (let start = 0, number = 1; start < text.length; number++) {
    const found = text.indexOf("\n", start);
    const end = found < 0 ? text.length : found;
    const json = text.slice(start, end).trim();
    if (json) yield { place: { unit: "line", number }, json };
    start = end + 1;
  }
}

function* arrayItems(text: string): Iterable<Item> {
  let [start, depth, number, quoted] = [1, 0, 0, false];
  const item = (end: number): Item => ({
    place: { unit: "item", number: ++number },
    json: text.slice(start, end).trim(),
  });
  for (let at = start; at < text.length; at++) {
    const mark = text[at];
    if (mark === "\\") at++;
    else if (mark === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (mark === "{" || mark === "[") depth++;
    else if (depth > 0 && (mark === "}" || mark === "]")) depth--;
    else if (depth === 0 && mark === ",") {
      yield item(at);
      start = at + 1;
    } else if (mark === "]" && at === text.length - 1) {
      if (!/^\[\s*\]$/.test(text)) yield item(at);
      return;
    }
  }
  const { json, place } = item(text.length);
  throw new FileProblem(["bad_json", shown(json), "the array does not end where the file does"], place);
}
