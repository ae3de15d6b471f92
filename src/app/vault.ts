import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { UserError } from "../domain/user-error.ts";

const CIPHER = "aes-256-gcm";

/** This advice must never be to overwrite the current key, which may be the only one that opens newer tokens. */
export const WRONG_KEY_FIX =
  "Every process needs the same ENCRYPTION_KEY, or encryption.key in DATA_DIR. To change from the key that sealed " +
  "the tokens, put it in PREVIOUS_ENCRYPTION_KEY and run `otklik key rotate`. If it is lost, enter each token again, " +
  "in the bot or with `otklik shop token`.";

export const MISSING_KEY_FIX =
  "Put the key file back in DATA_DIR, or give the key as ENCRYPTION_KEY. If it is lost for good, run `otklik key new`, " +
  "and enter each token again, in the bot or with `otklik shop token`.";

function openWith(key: Buffer, sealed: string): string | undefined {
  const [, nonce = "", secret = "", tag = ""] = sealed.split(".");
  try {
    const decipher = createDecipheriv(CIPHER, key, Buffer.from(nonce, "base64url"), { authTagLength: 16 });
    decipher.setAuthTag(Buffer.from(tag, "base64url"));
    return decipher.update(secret, "base64url", "utf8") + decipher.final("utf8");
  } catch {
    return undefined;
  }
}

/** Encrypts shop tokens. The stored form is `v1.<nonce>.<ciphertext>.<tag>`, each in base64url. */
export class Vault {
  private readonly readKeys: () => readonly Buffer[];
  private keys: readonly Buffer[];

  /** One key, or a reader of several, of which the first seals. It is asked again, as keys rotate while Otklik runs. */
  constructor(keys: Buffer | (() => readonly Buffer[])) {
    this.readKeys = typeof keys === "function" ? keys : () => [keys];
    this.keys = this.readKeys();
  }

  seal(token: string): string {
    const [key] = this.refresh();
    if (!key) throw new UserError(`The encryption key is missing. ${MISSING_KEY_FIX}`);
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, key, nonce);
    const secret = Buffer.concat([cipher.update(token, "utf8"), cipher.final()]);
    return ["v1", ...[nonce, secret, cipher.getAuthTag()].map((part) => part.toString("base64url"))].join(".");
  }

  /** A secret for another purpose, which tells nothing of the key and changes with it. */
  secretFor(purpose: string): string {
    const [key] = this.refresh();
    if (!key) throw new UserError(`The encryption key is missing. ${MISSING_KEY_FIX}`);
    return createHmac("sha256", key).update(purpose).digest("base64url");
  }

  /** False when the key has gone from the disk, so that the next start would open no token. */
  get keyIsKept(): boolean {
    return this.readKeys().length > 0;
  }

  opens(sealed: string): boolean {
    return this.tryOpen(sealed) !== undefined;
  }

  open(sealed: string): string {
    const token = this.tryOpen(sealed);
    if (token !== undefined) return token;
    if (this.keys.length === 0) throw new UserError(`The encryption key is missing. ${MISSING_KEY_FIX}`);
    throw new UserError(`A shop's token was encrypted with another key. ${WRONG_KEY_FIX}`);
  }

  private tryOpen(sealed: string): string | undefined {
    const withAny = (keys: readonly Buffer[]) =>
      keys.reduce<string | undefined>((token, key) => token ?? openWith(key, sealed), undefined);
    return withAny(this.keys) ?? withAny(this.refresh());
  }

  /** A key that has gone from the disk still serves this process. */
  private refresh(): readonly Buffer[] {
    const read = this.readKeys();
    this.keys = [...read, ...this.keys.filter((key) => !read.some((other) => other.equals(key)))];
    return this.keys;
  }
}
