import { expect, it } from "vitest";
import { chartPng, chartSvg } from "../../src/documents/chart.ts";

const chart = {
  kind: "lines",
  title: "<script>Выручка</script> & {a|b}\u0000",
  labels: ["пн", "вт", "ср", "чт", "пт"],
  series: [
    { name: "Чайник", values: [1, 2, null, 4, 3], colour: "#123456" },
    { name: "Чайник", values: [2, 2, 2, 2, 2] },
  ],
  format: (value) => `${value} ₽`,
};

it("draws texts as text, namesakes apart, and a gap for a missing value", async () => {
  const svg = await chartSvg(chart);
  expect(svg).toContain("&lt;script&gt;Выручка&lt;/script&gt; &amp; {a|b}");
  expect(svg).toContain("4 ₽");
  expect(svg.match(/>Чайник</g)).toHaveLength(2);
  const [, line] = /<path d="([^"]+)" fill="none"[^>]* stroke="#123456"/.exec(svg);
  expect(line.match(/[ML]/g).join("")).toBe("MLML");
});

it("leaves out no label of a few long ones", async () => {
  const labels = ["Чайник стальной", "Кружка большая", "Сковорода", "Нож для хлеба", "Кастрюля"];
  const svg = await chartSvg({ ...chart, kind: "bars", labels });
  for (const label of labels) expect(svg).toContain(`>${label.slice(0, 9)}`);
});

it.each(["lines", "bars", "stackedBars"])("%s make a PNG 1,080 pixels wide, with letters drawn in", async (kind) => {
  const png = await chartPng({ ...chart, kind });
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 1080]);
  expect(png.equals(await chartPng({ ...chart, kind, title: "Другое" }))).toBe(false);
});
