import { z } from "zod";
import { ApiError, badRequest } from "./api-error.ts";
import { Upload } from "./multipart.ts";

const MB = 1024 * 1024;
export const MAX_DOWNLOAD = 20 * MB;
const MAX_UPLOAD = 50 * MB;
const MAX_PHOTO = 10 * MB;

/** An upload, a URL or a file id. */
export const inputFile = z.union([z.instanceof(Upload), z.string().min(1)]);

export interface StoredFile {
  id: string;
  kind: "photo" | "document";
  name: string;
  /** Empty for a file sent by URL, which is never fetched. */
  bytes: Buffer;
  size: number;
  url?: string;
}

export function imageType(bytes: Buffer): string | undefined {
  const head = bytes.toString("latin1", 0, 12);
  if (head.startsWith("\x89PNG")) return "image/png";
  if (head.startsWith("\xff\xd8\xff")) return "image/jpeg";
  return /^RIFF.{4}WEBP/s.test(head) ? "image/webp" : undefined;
}

const identity = ({ id, size }: StoredFile) => ({ file_id: id, file_unique_id: `u${id}`, file_size: size });
const pathOf = ({ kind, id }: StoredFile) => `${kind}s/${id}`;

/** The `photo` or `document` field of a message. Pictures are not decoded, so their dimensions are nominal. */
export function presentFile(file: StoredFile): object {
  return file.kind === "photo"
    ? { photo: [{ ...identity(file), width: 1280, height: 960 }] }
    : { document: { ...identity(file), file_name: file.name } };
}

export class Files {
  readonly #files = new Map<string, StoredFile>();
  /** Only a path that `getFile` gave out can be downloaded. */
  readonly #links = new Map<string, Buffer>();

  add(content: Omit<StoredFile, "id">): StoredFile {
    const file = { ...content, id: `file_${this.#files.size + 1}` };
    this.#files.set(file.id, file);
    return file;
  }

  /** A file from the bot. A URL with "broken" in it stands for one that Telegram could not fetch. */
  accept(kind: StoredFile["kind"], input: z.output<typeof inputFile>): StoredFile {
    if (input instanceof Upload) {
      const { name, bytes } = input;
      if (bytes.length > MAX_UPLOAD) throw new ApiError(413, "Request Entity Too Large");
      if (bytes.length === 0) throw badRequest("file must be non-empty");
      if (kind === "photo" && bytes.length > MAX_PHOTO) throw badRequest("file is too big for a photo");
      if (kind === "photo" && !imageType(bytes)) throw badRequest("IMAGE_PROCESS_FAILED");
      return this.add({ kind, name, bytes, size: bytes.length });
    }
    const known = this.#files.get(input);
    if (known?.kind === kind) return known;
    if (!/^https?:\/\/\S+$/.test(input)) throw badRequest("wrong file identifier/HTTP URL specified");
    if (input.includes("broken")) throw badRequest("failed to get HTTP URL content");
    return this.add({ kind, name: input.split("/").at(-1) ?? "", bytes: Buffer.alloc(0), size: 0, url: input });
  }

  /** The Bot API's `File`. */
  link(id: string): object {
    const file = this.#files.get(id);
    if (!file) throw badRequest("invalid file_id");
    if (file.size > MAX_DOWNLOAD) throw badRequest("file is too big");
    this.#links.set(pathOf(file), file.bytes);
    return { ...identity(file), file_path: pathOf(file) };
  }

  download(path: string): Buffer | undefined {
    return this.#links.get(path);
  }
}
