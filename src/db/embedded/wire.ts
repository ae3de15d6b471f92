/** Framing of the Postgres wire protocol: a type letter, a 32-bit length that counts itself, then the body. */
const HEADER = 5;

export function message(type: string, body: string | Buffer = ""): Buffer {
  const bytes = typeof body === "string" ? Buffer.from(body) : body;
  const header = Buffer.alloc(HEADER, type);
  header.writeInt32BE(bytes.length + 4, 1);
  return Buffer.concat([header, bytes]);
}

export function typeOf(frame: Buffer): string {
  return String.fromCharCode(frame[0] ?? 0);
}

/** The zero-terminated strings that make up a message's body. */
export function stringsOf(frame: Buffer): string[] {
  return frame.toString("utf8", HEADER, frame.length - 1).split("\0");
}

export function fatalError(code: string, text: string): Buffer {
  return message("E", `SFATAL\0VFATAL\0C${code}\0M${text}\0\0`);
}

/** Whether this is an error after which a real server would end the session, or restart altogether. */
export function endsSession(frame: Buffer): boolean {
  return typeOf(frame) === "E" && stringsOf(frame).some((field) => field === "VFATAL" || field === "VPANIC");
}

export function errorText(frame: Buffer): string {
  const field = stringsOf(frame).find((part) => part.startsWith("M"));
  return field?.slice(1) ?? "unknown error";
}

/** Whether a ReadyForQuery message says that no transaction is open. */
export function isIdle(ready: Buffer): boolean {
  return ready.toString("latin1", HEADER) === "I";
}

/** The prepared statement that a Parse, Bind, Describe or Close message names, and the message under another name. */
export function statementOf(frame: Buffer): { name: string; renamed(name: string): Buffer } | null {
  const type = typeOf(frame);
  let start: number;
  if (type === "P") start = HEADER;
  else if (type === "B") start = frame.indexOf(0, HEADER) + 1;
  else if ((type === "D" || type === "C") && frame.toString("latin1", HEADER, HEADER + 1) === "S") start = HEADER + 1;
  else return null;
  const end = frame.indexOf(0, start);
  if (start < HEADER || end < 0) return null;
  return {
    name: frame.toString("utf8", start, end),
    renamed: (name) =>
      message(type, Buffer.concat([frame.subarray(HEADER, start), Buffer.from(name), frame.subarray(end)])),
  };
}

/** Gathers a byte stream into whole messages. */
export class FrameReader {
  #chunks: Buffer[] = [];
  #size = 0;
  #needed = 0;

  push(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
  }

  /** The next whole message, or null. The packets that open a connection have no type letter. */
  next(kind: "typed" | "opening" = "typed"): Buffer | null {
    const offset = kind === "typed" ? 1 : 0;
    // Joining only once enough has arrived keeps a large message from being copied for every chunk.
    if (this.#size < Math.max(this.#needed, offset + 4)) return null;
    const bytes = (this.#chunks.length === 1 && this.#chunks[0]) || Buffer.concat(this.#chunks);
    const length = bytes.readInt32BE(offset);
    if (length < 4) throw new Error(`Invalid message length ${length}`);
    const end = offset + length;
    const whole = bytes.length >= end;
    const rest = whole ? bytes.subarray(end) : bytes;
    this.#chunks = rest.length > 0 ? [rest] : [];
    this.#size = rest.length;
    this.#needed = whole ? 0 : end;
    return whole ? bytes.subarray(0, end) : null;
  }
}

type Opening =
  | { kind: "encryption" }
  | { kind: "startup"; settings: Map<string, string> }
  /** A cancel request or an unknown protocol. */
  | { kind: "other" };

const PROTOCOL_3 = 3 << 16;
const ENCRYPTION_REQUESTS = [80877103, 80877104];
const NOT_SETTINGS = ["user", "database", "replication", "options"];

export function readOpening(packet: Buffer): Opening {
  const code = packet.readInt32BE(4);
  if (ENCRYPTION_REQUESTS.includes(code)) return { kind: "encryption" };
  if (code !== PROTOCOL_3) return { kind: "other" };
  const settings = new Map<string, string>();
  for (const [, name = "", value = ""] of packet.toString("utf8", 8).matchAll(/([^\0]+)\0([^\0]*)\0/g)) {
    if (!NOT_SETTINGS.includes(name)) settings.set(name.toLowerCase(), value);
    if (name !== "options") continue;
    for (const [, option = "", escaped = ""] of value.matchAll(/(?:-c\s*|--)([\w.]+)=((?:\\.|\S)*)/g)) {
      settings.set(option.toLowerCase(), escaped.replace(/\\(.)/g, "$1"));
    }
  }
  return { kind: "startup", settings };
}

export function startupPacket(user: string): Buffer {
  const packet = Buffer.concat([Buffer.alloc(8), Buffer.from(`user\0${user}\0database\0${user}\0\0`)]);
  packet.writeInt32BE(packet.length, 0);
  packet.writeInt32BE(PROTOCOL_3, 4);
  return packet;
}
