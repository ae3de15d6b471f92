import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, symlink, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const ENTRY_POINT = /(^src.cli.main|-process)\.ts$/;
/** A process that began before an edit may still load parts of the earlier version. */
const KEEP_OLD_MS = 24 * 60 * 60 * 1000;

/** Migrations, case sets and pages are found relative to the module's source, wherever the compiled code lies. */
const sourceAddresses = {
  name: "source-addresses",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const address = JSON.stringify(pathToFileURL(path).href);
      return { loader: "ts", contents: (await readFile(path, "utf8")).replaceAll("import.meta.url", () => address) };
    });
  },
};

/** Lets the compiled code import the packages that the sources would, also from a folder outside the installation. */
async function linkDependencies(root, folder) {
  const require = createRequire(join(root, "package.json"));
  for (const name of Object.keys(require("./package.json").dependencies)) {
    const installed = require.resolve.paths(name).find((modules) => existsSync(join(modules, name)));
    if (!installed) continue;
    const link = join(folder, "node_modules", name);
    await mkdir(dirname(link), { recursive: true });
    await symlink(join(installed, name), link, "junction");
  }
}

async function removeOld(cache) {
  for (const name of await readdir(cache)) {
    const path = join(cache, name);
    if (Date.now() - (await stat(path)).mtimeMs > KEEP_OLD_MS) await rm(path, { recursive: true, force: true });
  }
}

/** Compiles `sources` into `folder`, which appears only when all of it is on the disk. */
export async function compile(root, sources, folder) {
  const partial = `${folder}.${crypto.randomUUID()}`;
  await mkdir(partial);
  try {
    const { outputFiles } = await build({
      absWorkingDir: root,
      entryPoints: sources.filter((file) => ENTRY_POINT.test(file)),
      outbase: "src",
      outdir: partial,
      outExtension: { ".js": ".mjs" },
      chunkNames: "chunks/[name]-[hash]",
      write: false,
      bundle: true,
      // A command loads only the parts that it uses.
      splitting: true,
      packages: "external",
      platform: "node",
      format: "esm",
      target: "node20.19",
      charset: "utf8",
      // Errors are logged by the names of their classes and functions.
      keepNames: true,
      // Not a tsconfig.json of some project above the package.
      tsconfigRaw: {},
      plugins: [sourceAddresses],
    });
    // Flushed, or a power cut could leave empty files under a name that says that they are ready.
    await Promise.all(
      outputFiles.map(async ({ path, contents }) => {
        await mkdir(dirname(path), { recursive: true });
        await writeFile(path, contents, { flush: true });
      }),
    );
    await linkDependencies(root, partial);
    await removeOld(dirname(folder)).catch(() => {});
    // Of processes that start together, the first to finish wins.
    await rename(partial, folder).catch((error) => existsSync(folder) || Promise.reject(error));
    return folder;
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}
