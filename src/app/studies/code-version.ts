import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { z } from "zod";
import { UserError } from "../../domain/user-error.ts";
import { fingerprint } from "../fingerprint.ts";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

export class UnknownCode extends UserError {}

/** The release with its commit or, where there is no checkout, a hash of its source. Throws `UnknownCode` for a changed checkout. */
export async function codeVersion(root = ROOT): Promise<string> {
  const { version } = z
    .object({ version: z.string() })
    .parse(JSON.parse(await readFile(join(root, "package.json"), "utf8")));
  if (!existsSync(join(root, ".git"))) {
    const names = (await readdir(join(root, "src"), { recursive: true })).filter((name) => name.endsWith(".ts")).sort();
    const hashes = [];
    for (const name of names) hashes.push(fingerprint([name, await readFile(join(root, "src", name), "utf8")]));
    return `${version}+source.${fingerprint(hashes, 16)}`;
  }
  const git = (...args: string[]) =>
    promisify(execFile)("git", ["-C", root, ...args]).then(
      ({ stdout }) => stdout.trim(),
      () => Promise.reject(new UnknownCode("git can't read this checkout, so the code's version is unknown.")),
    );
  // A protocol or an export that lies untracked in the checkout is no change to the code.
  const changed =
    (await git("status", "--porcelain", "--untracked-files=no")) ||
    (await git("status", "--porcelain", "--", "src", "bin", "drizzle"));
  if (changed)
    throw new UnknownCode(
      "The checkout has uncommitted changes, so no version names this code. Commit them, or take them back.",
    );
  return `${version}+${await git("rev-parse", "HEAD")}`;
}
