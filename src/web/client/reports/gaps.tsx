import { Button, CopyButton, Group, Text } from "@mantine/core";
import { Link } from "wouter";
import { may } from "../../../domain/people.ts";
import type { Gap } from "../../api/reports/gaps.ts";
import { Panel } from "../layout.tsx";
import { Loaded } from "../states.tsx";
import { whole } from "../texts.ts";
import { knowledgeHref, ProductLink } from "./parts.tsx";
import { words } from "./texts.ts";
import { type ReportProps, useReport } from "./use-report.ts";

function ForCard({ text, proposed }: NonNullable<Gap["for_card"]>) {
  return (
    <div className="card-text">
      <Group justify="space-between" gap="xs">
        <span className="quiet">{words.gaps.forCard}</span>
        <CopyButton value={text}>
          {({ copied, copy }) => (
            <Button variant="default" size="compact-sm" onClick={copy}>
              {copied ? words.gaps.copied : words.gaps.copy}
            </Button>
          )}
        </CopyButton>
      </Group>
      <p className="prose">{text}</p>
      {proposed && <p className="quiet">{words.gaps.notAccepted}</p>}
    </div>
  );
}

function GapRow({ gap, person, filters }: ReportProps & { gap: Gap }) {
  const { kind, shop, sku, title, topic, topic_name, times, example, for_card } = gap;
  const about = [
    !filters.shop && person.shops.length > 1 && shop.name,
    kind === "complaint" && topic === null ? words.gaps.various : topic_name,
    words.gaps.times[kind](whole(times)),
  ];
  const newEntry = { entry: "new", kind: kind === "question" ? "fact" : "advice", ...(topic && { topic }) };
  return (
    <li>
      <div>
        {!filters.sku && (sku === null ? title : <ProductLink shop={shop} sku={sku} title={title} />)}
        <p className="quiet prose">{about.filter(Boolean).join(" · ")}</p>
      </div>
      <blockquote className="buyer-quote prose">{example}</blockquote>
      {for_card && <ForCard {...for_card} />}
      {may(person, "decide") && (kind === "complaint" || !for_card) && (
        <Text size="sm">
          <Link href={knowledgeHref(shop.id, sku, newEntry)}>{words.gaps.add[kind]}</Link>
        </Text>
      )}
    </li>
  );
}

/** Of all products, or of the one in `filters`. */
export function Gaps(props: ReportProps) {
  return (
    <Loaded query={useReport<{ items: Gap[] }>("/reports/gaps", props.filters)}>
      {({ items }) => (
        <div className="report-columns">
          {(["question", "complaint"] as const).map((kind) => {
            const gaps = items.filter((gap) => gap.kind === kind);
            return (
              <Panel
                key={kind}
                title={words.gaps.titles[kind]}
                hint={words.gaps[gaps.length > 0 ? "about" : "none"][kind]}
              >
                {gaps.length > 0 && (
                  <ol className="report-list">
                    {gaps.map((gap) => (
                      <GapRow key={[gap.shop.id, gap.sku, gap.topic, gap.example].join()} gap={gap} {...props} />
                    ))}
                  </ol>
                )}
                {kind === "complaint" && gaps.some(({ topic }) => topic === null) && (
                  <p className="quiet">{words.gaps.noTopic}</p>
                )}
              </Panel>
            );
          })}
        </div>
      )}
    </Loaded>
  );
}
