import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { once } from "es-toolkit";
import { Hono } from "hono";
import { ASSETS_PATH, PAGE_PATHS } from "./paths.ts";

const TYPES = { js: "text/javascript; charset=utf-8", css: "text/css; charset=utf-8" };
const ICON = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path fill="#1864ab" d="M6 3h20a5 5 0 0 1 5 5v11a5 5 0 0 1-5 5H15l-7 6v-6H6a5 5 0 0 1-5-5V8a5 5 0 0 1 5-5z"/></svg>',
);

/** Built on the first visit and kept in memory, for the reason that `bin/compiled.js` gives: an install has no build step. */
async function buildAssets() {
  const { build, stop } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("./client/main.tsx", import.meta.url))],
    ...{ outdir: "assets", write: false, bundle: true, minify: true, splitting: true },
    ...{ format: "esm", target: "es2022", jsx: "automatic", charset: "utf8", tsconfigRaw: {} },
    entryNames: "main-[hash]",
    chunkNames: "part-[hash]",
    define: { "process.env.NODE_ENV": '"production"' },
    logLevel: "silent",
  }).finally(stop);
  const assets = outputFiles.map(async ({ path, contents }) => {
    const type = path.endsWith(".css") ? TYPES.css : TYPES.js;
    return [basename(path), { type, plain: Buffer.from(contents), gzipped: await promisify(gzip)(contents) }] as const;
  });
  return new Map(await Promise.all(assets));
}

function documentOf(names: readonly string[]): string {
  const main = (ending: string) =>
    `${ASSETS_PATH}/${names.find((name) => name.startsWith("main") && name.endsWith(ending))}`;
  return `<!doctype html>
<html lang="ru">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Otklik</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<link rel="stylesheet" href="${main(".css")}">
<script type="module" src="${main(".js")}"></script>
</head>
<body><div id="app"></div></body>
</html>`;
}

export function pageRoutes(): Hono {
  const assets = once(buildAssets);
  return new Hono()
    .on("GET", PAGE_PATHS, async (context) =>
      context.html(documentOf([...(await assets()).keys()]), 200, { "cache-control": "no-cache" }),
    )
    .get(`${ASSETS_PATH}/:name`, async (context) => {
      const asset = (await assets()).get(context.req.param("name"));
      if (!asset) return context.notFound();
      const headers = {
        "content-type": asset.type,
        "cache-control": "max-age=31536000, immutable",
        vary: "accept-encoding",
      };
      if (!context.req.header("accept-encoding")?.includes("gzip")) return context.body(asset.plain, 200, headers);
      return context.body(asset.gzipped, 200, { ...headers, "content-encoding": "gzip" });
    });
}
