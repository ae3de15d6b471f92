import { Badge, Group, Text } from "@mantine/core";
import { Link } from "wouter";
import { may } from "../../../domain/people.ts";
import type { Product, ProductComplaints, ProductKnowledge } from "../../api/products/schemas.ts";
import { Page, Panel } from "../layout.tsx";
import { NoComplaints } from "../reports/complaints.tsx";
import { Gaps } from "../reports/gaps.tsx";
import { Choice, DAY_CHOICES, knowledgeHref, Quotes, useFilters } from "../reports/parts.tsx";
import type { PersonProps } from "../reports/props.ts";
import { ReturnedPanel } from "../reports/returned.tsx";
import { words } from "../reports/texts.ts";
import { useReport } from "../reports/use-report.ts";
import { Refused } from "../requests.ts";
import { Empty, Loaded } from "../states.tsx";
import { named, t, whole } from "../texts.ts";
import { RatingPanel } from "./rating.tsx";
import { SalesPanel } from "./sales.tsx";
import { own } from "./texts.ts";

function ComplaintsPanel({ path, days }: { path: string; days: string }) {
  const found = useReport<ProductComplaints>(`${path}/complaints`, { days });
  const returned = found.data?.returned;
  return (
    <>
      <Panel title={own.complaints}>
        <Loaded query={found}>
          {({ reviews, complaints, causes }) =>
            complaints === 0 ? (
              <NoComplaints reviews={reviews} />
            ) : (
              <>
                <Text size="sm" c="dimmed">
                  {`${words.complaints.total(whole(complaints), whole(reviews))}. ${words.complaints.about}`}
                </Text>
                <div className="report-columns">
                  {causes.map(({ cause, complaints: count, quotes }) => (
                    <div key={cause} className="cause-quotes">
                      <h3>{`${words.causes[cause]}: ${whole(count)}`}</h3>
                      <Quotes quotes={quotes} />
                    </div>
                  ))}
                </div>
              </>
            )
          }
        </Loaded>
      </Panel>
      {returned && (
        <ReturnedPanel {...returned}>
          <Quotes quotes={returned.quotes} kind="claim" />
        </ReturnedPanel>
      )}
    </>
  );
}

function KnowledgePanel({ path, product }: { path: string; product: Product }) {
  const found = useReport<ProductKnowledge>(`${path}/knowledge`);
  const link = <Link href={knowledgeHref(product.shop.id, product.sku)}>{own.knowledge.open}</Link>;
  return (
    <Panel title={own.knowledge.title} tools={link} hint={found.data?.total === 0 ? own.knowledge.none : undefined}>
      <Loaded query={found}>
        {({ total, items }) =>
          total > 0 && (
            <ul className="report-list">
              {items.map(({ id, kind, standing, question, text }) => (
                <li key={id}>
                  <div className="quiet prose">
                    <span className="kind">{named(t.kinds, kind)}</span> {question}{" "}
                    {standing !== "in_use" && (
                      <Badge variant="default">{named(own.knowledge.standings, standing)}</Badge>
                    )}
                  </div>
                  <p className="prose">{text}</p>
                </li>
              ))}
              {total > items.length && <li className="quiet">{own.knowledge.more(total - items.length)}</li>}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}

/** `path` is the same in the address and in the API. */
export function ProductPage({ person, path }: PersonProps & { path: string }) {
  const [{ days }, setFilter] = useFilters({ days: "90" });
  const found = useReport<Product>(path);
  const back = { href: "/products", title: t.sections.products };
  const { data: product, error } = found;
  if (!product)
    return (
      <Page title={words.columns.product} back={back} wide>
        {error instanceof Refused && error.status === 404 ? (
          <Empty title={own.unknown} />
        ) : (
          <Loaded query={found}>{() => null}</Loaded>
        )}
      </Page>
    );
  const { shop, sku, title, brand, category } = product;
  return (
    <Page title={title || words.article(sku)} back={back} wide>
      <Text c="dimmed" size="sm" mt={-12} className="prose">
        {[title && words.article(sku), shop.name, brand !== shop.name && brand, category].filter(Boolean).join(" · ")}
      </Text>
      <RatingPanel product={product} />
      <Group gap="xs">
        <Text c="dimmed">{words.period}</Text>
        <Choice label={words.period} data={DAY_CHOICES} value={days} onChange={setFilter("days")} />
      </Group>
      <ComplaintsPanel path={path} days={days} />
      <Gaps person={person} filters={{ shop: `${shop.id}`, sku, days }} />
      {may(person, "analyse") && <SalesPanel path={path} days={days} />}
      {may(person, "decide") && <KnowledgePanel path={path} product={product} />}
    </Page>
  );
}
