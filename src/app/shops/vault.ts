import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { UserError } from "../../domain/user-error.ts";

const CIPHER = "aes-256-gcm";

/** Encrypts shop tokens. The stored form is `v1.<nonce>.<ciphertext>.<tag>`, each in base64url. */
export class Vault {
  constructor(private readonly key: Buffer) {}

  seal(token: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.key, nonce);
    const secret = Buffer.concat([cipher.update(token, "utf8"), cipher.final()]);
    return ["v1", ...[nonce, secret, cipher.getAuthTag()].map((part) => part.toString("base64url"))].join(".");
  }

  open(sealed: string): string {
    const [, nonce = "", secret = "", tag = ""] = sealed.split(".");
    try {
      const decipher = createDecipheriv(CIPHER, this.key, Buffer.from(nonce, "base64url"), { authTagLength: 16 });
      decipher.setAuthTag(Buffer.from(tag, "base64url"));
      return decipher.update(secret, "base64url", "utf8") + decipher.final("utf8");
    } catch {
      throw new UserError(
        "A shop's token was encrypted with another key. Restore ENCRYPTION_KEY or the key file in DATA_DIR, " +
          "or enter the token again, in the bot or with `otklik shop token`.",
      );
    }
  }
}
