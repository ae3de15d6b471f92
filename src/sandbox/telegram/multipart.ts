import { parseJson } from "../connection.ts";

export class Upload {
  constructor(
    readonly name: string,
    readonly bytes: Buffer,
  ) {}
}

/** Every form value is a string. These fields are plain text, and the others are parsed as JSON. */
const TEXT_FIELDS = new Set(["caption", "parse_mode", "photo", "document"]);

/** A file's name is not quoted by grammY, which the standard `formData()` refuses and Telegram accepts. */
function readParts(body: Buffer, boundary: string): Map<string, string | Upload> | undefined {
  // Latin-1 keeps one character per byte.
  const [, ...parts] = `\r\n${body.toString("latin1")}`.split(`\r\n--${boundary}`);
  if (!parts.pop()?.startsWith("--")) return undefined;
  const fields = new Map<string, string | Upload>();
  for (const part of parts) {
    const gap = part.indexOf("\r\n\r\n");
    const head = Buffer.from(part.slice(0, Math.max(gap, 0)), "latin1").toString();
    const content = Buffer.from(part.slice(gap + 4), "latin1");
    const name = /\bname="([^"]+)"/.exec(head)?.[1];
    if (!name) return undefined;
    const file = /\bfilename=(?:"([^"]*)"|([^;\r]*))/.exec(head);
    fields.set(name, file ? new Upload(file[1] ?? file[2] ?? "", content) : content.toString());
  }
  return fields;
}

/** The payload as a JSON body would give it, with an `Upload` for each `attach://` name. Undefined if malformed. */
export function parseMultipart(body: Buffer, boundary: string): object | undefined {
  const fields = readParts(body, boundary);
  if (!fields) return undefined;
  const attach = (value: unknown): unknown => {
    if (typeof value === "string") return (value.startsWith("attach://") && fields.get(value.slice(9))) || value;
    if (Array.isArray(value)) return value.map((item) => (item?.media ? { ...item, media: attach(item.media) } : item));
    return value;
  };
  return Object.fromEntries(
    [...fields].map(([name, value]) => [
      name,
      attach(value instanceof Upload || TEXT_FIELDS.has(name) ? value : (parseJson(value) ?? value)),
    ]),
  );
}
