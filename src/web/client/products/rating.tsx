import { Progress } from "@mantine/core";
import { Fragment, useMemo } from "react";
import type { Product } from "../../api/products/schemas.ts";
import type { ChartData } from "../../api/reports/parts.ts";
import { Panel } from "../layout.tsx";
import { ChartWithTable } from "../reports/chart.tsx";
import { Warnings } from "../reports/parts.tsx";
import { inUnit, words } from "../reports/texts.ts";
import { Empty } from "../states.tsx";
import { t, whole } from "../texts.ts";
import { own } from "./texts.ts";

const monthText = (month: string) => month.split("-").reverse().join(".");

function ByMonth({ months }: Pick<Product["rating"], "months">) {
  const chart = useMemo(
    (): ChartData => ({
      ...{ kind: "lines", unit: "stars", title: own.rating.byMonth },
      labels: months.map(({ month }) => monthText(month)),
      series: [{ name: own.rating.title, values: months.map(({ mean }) => mean) }],
    }),
    [months],
  );
  const table = {
    columns: [words.columns.month, own.rating.title, own.rating.rated],
    rows: months.map(({ month, mean, rated }) => [monthText(month), inUnit("stars", mean), rated ? whole(rated) : "–"]),
  };
  return <ChartWithTable chart={chart} table={table} />;
}

export function RatingPanel({ product: { rating, whole_history } }: { product: Product }) {
  return (
    <Panel title={own.rating.title}>
      {rating.rated === 0 ? (
        <Empty hint={own.rating.none} />
      ) : (
        <div className="product-rating">
          <div>
            <p className="large-figure">{inUnit("stars", rating.mean)}</p>
            <p className="quiet">{`${own.rating.allTime}, ${words.rated(whole(rating.rated))}`}</p>
            <div className="star-counts">
              {rating.by_stars.map(({ stars, count }) => (
                <Fragment key={stars}>
                  <span>{stars}★</span>
                  <Progress value={(100 * count) / rating.rated} aria-label={t.item.stars(stars)} />
                  <span>{whole(count)}</span>
                </Fragment>
              ))}
            </div>
          </div>
          {rating.months.some(({ rated }) => rated > 0) && <ByMonth months={rating.months} />}
        </div>
      )}
      <Warnings lines={whole_history ? [] : [own.partial]} />
    </Panel>
  );
}
