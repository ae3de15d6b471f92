import { createRequire } from "node:module";
import type { Chart } from "./chart-layout.ts";

export type { Chart };

// The libraries are large and slow to load, which a process that draws nothing need not pay.

/** Laid out for a phone's width. Every text is drawn as it is given, never as markup. */
export async function chartSvg(chart: Chart): Promise<string> {
  const { layOut } = await import("./chart-layout.ts");
  return layOut(chart);
}

/** The same picture with its font drawn in, at three times the size for dense screens. */
export async function chartPng(chart: Chart): Promise<Buffer> {
  const [svg, { renderAsync }] = await Promise.all([chartSvg(chart), import("@resvg/resvg-js")]);
  const fontFiles = ["DejaVuSans", "DejaVuSans-Bold"].map((name) =>
    createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`),
  );
  const image = await renderAsync(svg, {
    fitTo: { mode: "zoom", value: 3 },
    font: { fontFiles, loadSystemFonts: false },
  });
  return image.asPng();
}
