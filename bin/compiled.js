// The sources are compiled on their first run, and not at installation: npm can't run a build step when it installs
// globally from git. The result is kept under a hash of the sources, so an edit or an upgrade compiles them again.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

const digest = (hash) => hash.digest("hex").slice(0, 16);

function sourceFiles() {
  const names = readdirSync(join(ROOT, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  return names.sort().map((name) => join("src", name));
}

/** By content, since npm gives every file that it installs the same time. */
function hashOf(files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(`\0${file}\0`).update(readFileSync(join(ROOT, file)));
  return digest(hash);
}

/** Beside the dependencies or, when another user installed them, in the home folder. Each installation has its own. */
function* cacheFolders() {
  const installation = digest(createHash("sha256").update(ROOT));
  yield join(ROOT, "node_modules", ".cache", "otklik", installation);
  try {
    yield join(homedir(), ".cache", "otklik", installation);
  } catch {
    // A container's user may have no home.
  }
}

async function compiledFolder() {
  const sources = sourceFiles();
  const version = hashOf([...sources, "package.json", join("bin", "compile.js")]);
  const folders = [...cacheFolders()].map((cache) => join(cache, version));
  const ready = folders.find((folder) => existsSync(folder));
  if (ready) return ready;

  const { compile } = await import("./compile.js");
  for (const folder of folders) {
    try {
      mkdirSync(join(folder, ".."), { recursive: true });
      return await compile(ROOT, sources, folder);
    } catch (error) {
      if (!error.syscall) throw error;
    }
  }
  // With nowhere to keep it, each run compiles for itself.
  const scratch = mkdtempSync(join(tmpdir(), "otklik-"));
  process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));
  return compile(ROOT, sources, join(scratch, version));
}

/** Runs an entry point, named by its path in `src` without the extension. */
export async function importCompiled(entry) {
  await import(pathToFileURL(join(await compiledFolder(), `${entry}.mjs`)).href);
}
