import { html, raw } from "hono/html";
import { chartSvg } from "./chart.ts";
import type { Block, Document } from "./document.ts";

const STYLE = `
body { font: 16px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 76rem; margin: auto; padding: 1rem; }
h1 { font-size: 1.5rem; } h2 { font-size: 1.2rem; margin-top: 2rem; }
p, li, summary { overflow-wrap: anywhere; max-width: 52rem; }
.table { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { border-bottom: 1px solid #ddd; padding: .3rem .7rem .3rem 0; text-align: left; vertical-align: top; }
img { max-width: 100%; vertical-align: top; }
summary { cursor: pointer; margin: .5rem 0; }
details li { margin: .6rem 0; white-space: pre-line; } details li div:first-child { font-weight: 600; }`;

async function render(block: Block) {
  if ("heading" in block) return html`<h2>${block.heading}</h2>`;
  if ("text" in block) return html`<p>${block.text}</p>`;
  if ("list" in block) return html`<ul>${block.list.map((item) => html`<li>${item}</li>`)}</ul>`;
  if ("rows" in block) {
    const rows = block.rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`);
    return html`<div class="table"><table><tr>${block.head.map((cell) => html`<th>${cell}</th>`)}</tr>${rows}</table></div>`;
  }
  if ("charts" in block) {
    const pictures = block.charts.map(async (chart) => {
      const source = `data:image/svg+xml;base64,${Buffer.from(await chartSvg(chart)).toString("base64")}`;
      return html`<img alt="${chart.title}" src="${source}"> `;
    });
    return html`<div>${await Promise.all(pictures)}</div>`;
  }
  const entries = block.entries.map((entry) => html`<li>${entry.map((line) => html`<div>${line}</div>`)}</li>`);
  return html`<details><summary>${block.folded}</summary><ol>${entries}</ol></details>`;
}

/** One file that fetches nothing and runs nothing. */
export async function asHtml({ title, language, blocks }: Document): Promise<string> {
  const body = await Promise.all(blocks.flatMap((block) => (block ? render(block) : [])));
  const page = await html`<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${raw(STYLE)}</style>
<h1>${title}</h1>
${body}
</html>`;
  return page.toString();
}
