import { ColorSwatch, Group, useComputedColorScheme } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { BarChart, LineChart } from "echarts/charts";
import { GridComponent, MarkAreaComponent, TooltipComponent } from "echarts/components";
import { init, use as register } from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";
import { useEffect, useRef } from "react";
import type { ChartData } from "../../api/reports/parts.ts";
import { chartOption, colourOf } from "./chart-option.ts";
import { words } from "./texts.ts";

register([BarChart, LineChart, GridComponent, MarkAreaComponent, TooltipComponent, CanvasRenderer]);

export default function ChartCanvas({ chart, height }: { chart: ChartData; height: number }) {
  const scheme = useComputedColorScheme("light", { getInitialValueInEffect: false });
  const { ref, width } = useElementSize<HTMLDivElement>();
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!box.current || width === 0) return;
    const drawn = init(box.current, undefined, { width, height });
    drawn.setOption(chartOption(chart, scheme, width));
    return () => drawn.dispose();
  }, [chart, scheme, width, height]);
  return (
    <>
      <div ref={ref} className="chart-canvas" style={{ height }} role="img" aria-label={words.chart(chart.title)}>
        <div ref={box} />
      </div>
      {chart.series.length > 1 && (
        <Group gap="4px 16px" justify="center" mt="xs">
          {chart.series.map(({ name }, at) => (
            <Group key={name} gap={6} className="quiet">
              <ColorSwatch size={10} color={colourOf(chart.series, at, scheme) ?? ""} withShadow={false} />
              {name}
            </Group>
          ))}
        </Group>
      )}
    </>
  );
}
