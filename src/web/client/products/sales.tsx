import { Text } from "@mantine/core";
import { Link } from "wouter";
import type { ProductSales } from "../../api/products/schemas.ts";
import { Panel } from "../layout.tsx";
import { ChartWithTable } from "../reports/chart.tsx";
import { Tiles, Warnings } from "../reports/parts.tsx";
import { useReport } from "../reports/use-report.ts";
import { Loaded } from "../states.tsx";
import { own } from "./texts.ts";

function Figures({ items }: ProductSales) {
  // A refusal is a warning too, since it says why a figure is missing.
  const warnings = new Set(items.flatMap(({ warnings, text }) => [...text, ...warnings]));
  const counted = items.filter(({ figure }) => figure !== null);
  return (
    <>
      {counted.length > 0 && (
        <Tiles tiles={items.map(({ title, value, figure }) => ({ title, value: value === null ? null : figure }))} />
      )}
      <Warnings lines={[...warnings]} />
      <div className="report-columns">
        {items.map(
          ({ metric, chart, table }) => chart && table && <ChartWithTable key={metric} chart={chart} table={table} />,
        )}
      </div>
      {counted.length > 0 && (
        <details>
          <summary>{own.sales.method}</summary>
          {counted.map(({ metric, title, scope, method, components }) => (
            <p key={metric} className="prose">
              <b>{title}.</b>{" "}
              {`${[...scope, ...components.flatMap(({ lines }) => lines)].join(" · ")}. ${method.join(" ")}`}
            </p>
          ))}
          <Text size="sm">
            <Link href="/analyst/definitions">{own.sales.definitions}</Link>
          </Text>
        </details>
      )}
    </>
  );
}

export function SalesPanel({ path, days }: { path: string; days: string }) {
  const found = useReport<ProductSales>(`${path}/sales`, { days });
  const first = found.data?.items.find(({ figure }) => figure !== null);
  return (
    <Panel title={own.sales.title} hint={first && [`${first.scope[0]}.`, ...first.method].join(" ")}>
      <Loaded query={found}>
        {({ missing, items }) =>
          missing ? (
            <Text size="sm" c="dimmed">
              {own.sales[missing]}. <Link href="/files">{own.sales.load}</Link>
            </Text>
          ) : (
            <Figures items={items} />
          )
        }
      </Loaded>
    </Panel>
  );
}
