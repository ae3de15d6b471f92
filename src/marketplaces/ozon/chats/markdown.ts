import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import type { Attachment } from "../../../domain/cases/case.ts";
import { storable } from "../../../domain/text/storable.ts";
import { ownUrl } from "../../download.ts";

const FILES_PATH = "/v2/chat/file/";
/** A server that decodes or trims a path before it routes it could be led out of `FILES_PATH` by these. */
const DISGUISED_PATH = /%(?:2e|2f|5c|25)|;/i;
/** The parser is quadratic on some markup. What lies beyond is kept as it was written. */
const LONGEST_PARSED = 3000;
const MARKUP = /[\\*_`[<&]/;
/** People type «1.», «-» and «>» as part of their words, so only inline markup is read. */
const AS_TYPED = [
  "blockQuote",
  "codeFenced",
  "codeIndented",
  "definition",
  "headingAtx",
  "htmlFlow",
  "htmlText",
  "list",
  "setextUnderline",
  "thematicBreak",
];

/** The link as a URL if it leads to a chat's file, which is the only place in a buyer's text that may get the key. */
export function chatFileUrl(link: string, origin: string): URL | undefined {
  const url = ownUrl(link, [], origin);
  return url?.pathname.startsWith(FILES_PATH) && !DISGUISED_PATH.test(url.pathname) ? url : undefined;
}

function kindOf({ pathname }: URL, isImage: boolean): Attachment["kind"] {
  if (/\.(?:mp4|mov|webm)$/i.test(pathname)) return "video";
  return isImage || /\.(?:jpe?g|png|webp)$/i.test(pathname) ? "image" : "file";
}

/** A message's words and files. With `targets`, a link's address follows its label. */
export function readMarkdown(parts: readonly string[], origin: string, { targets }: { targets: boolean }) {
  const attachments: Attachment[] = [];

  function wordsOf(node: Nodes, source: string): string {
    const within = (between = "") =>
      "children" in node ? node.children.map((child) => wordsOf(child, source)).join(between) : "";
    switch (node.type) {
      case "root":
        return within("\n\n");
      case "break":
        return "\n";
      case "image":
      case "link": {
        const file = chatFileUrl(node.url, origin);
        if (file) {
          attachments.push({ kind: kindOf(file, node.type === "image"), ref: file.href });
          return "";
        }
        const label = (node.type === "image" ? (node.alt ?? "") : within()).trim();
        if (!label) return node.url;
        return targets && label !== node.url ? `${label} (${node.url})` : label;
      }
      case "emphasis":
      case "strong": {
        // The stars in «10*20*30» are no emphasis, and without them it would be another number.
        const [start, end] = [node.position?.start.offset ?? 0, node.position?.end.offset ?? 0];
        const inWord = /[\p{L}\d]/u.test(source.charAt(start - 1) + source.charAt(end));
        const mark = inWord ? source.charAt(start).repeat(node.type === "strong" ? 2 : 1) : "";
        return `${mark}${within()}${mark}`;
      }
      default:
        return "value" in node ? node.value : within();
    }
  }

  const texts = parts.map((part) => {
    if (!MARKUP.test(part)) return part;
    const source = part.trimStart().slice(0, LONGEST_PARSED);
    const tree = fromMarkdown(source, { extensions: [{ disable: { null: AS_TYPED } }] });
    const gap = /\s*$/.exec(source.slice(-10))?.[0] ?? "";
    return wordsOf(tree, source) + gap + part.trimStart().slice(LONGEST_PARSED);
  });
  const lines = texts.map((text) => text.trim()).filter(Boolean);
  return { text: storable(lines.join("\n")), attachments };
}
