import type { ComplaintsReport as Complaints } from "../../api/reports/complaints.ts";
import type { ChartData } from "../../api/reports/parts.ts";
import { Panel } from "../layout.tsx";
import { Empty, Loaded } from "../states.tsx";
import { whole } from "../texts.ts";
import { ChartWithTable, rowsOfChart } from "./chart.tsx";
import { ProductLink, Quotes } from "./parts.tsx";
import { ReturnedPanel, ReturnedProducts } from "./returned.tsx";
import { words } from "./texts.ts";
import { type ReportProps, useReport } from "./use-report.ts";

/** No reviews at all must not read as good news. */
export function NoComplaints({ reviews }: { reviews: number }) {
  return <Empty hint={reviews > 0 ? words.complaints.none(whole(reviews)) : words.complaints.noReviews} />;
}

function Summary({ reviews, complaints, causes }: Complaints) {
  const chart: ChartData = {
    ...{ kind: "ranking", unit: "count", title: words.complaints.byCause },
    labels: causes.map(({ cause }) => words.causes[cause]),
    series: [{ name: words.tabs.complaints, values: causes.map((cause) => cause.complaints) }],
  };
  return (
    <Panel title={words.complaints.total(whole(complaints), whole(reviews))} hint={words.complaints.about}>
      <ChartWithTable chart={chart} table={rowsOfChart(chart, words.complaints.cause)} />
    </Panel>
  );
}

function Cause({ cause, complaints, products, withShops }: Complaints["causes"][number] & { withShops: boolean }) {
  return (
    <Panel title={`${words.causes[cause]}: ${whole(complaints)}`}>
      <ol className="report-list">
        {products.map((product) => (
          <li key={`${product.shop.id}/${product.sku}`}>
            <div>
              <ProductLink {...product} />
              <p className="quiet prose">
                {withShops && `${product.shop.name} · `}
                {words.complaints.share(whole(product.complaints), whole(product.reviews))}
              </p>
            </div>
            <Quotes quotes={product.quotes} />
          </li>
        ))}
      </ol>
    </Panel>
  );
}

export function ComplaintsReport({ person, filters }: ReportProps) {
  const withShops = !filters.shop && person.shops.length > 1;
  return (
    <Loaded query={useReport<Complaints>("/reports/complaints", filters)}>
      {(report) => (
        <>
          {report.complaints === 0 ? (
            <NoComplaints reviews={report.reviews} />
          ) : (
            <>
              <Summary {...report} />
              <div className="report-columns">
                {report.causes.map(
                  (cause) => cause.products.length > 0 && <Cause key={cause.cause} {...cause} withShops={withShops} />,
                )}
              </div>
            </>
          )}
          <ReturnedPanel {...report.returned}>
            <ReturnedProducts {...report.returned} withShops={withShops} />
          </ReturnedPanel>
        </>
      )}
    </Loaded>
  );
}
