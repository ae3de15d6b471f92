import { createHash, randomBytes } from "node:crypto";

/** Too long to guess, so attempts need no limit and a plain digest is safe to store. */
export const newCredential = () => randomBytes(24).toString("base64url");

export const digestOf = (credential: string) => createHash("sha256").update(credential).digest("base64url");
