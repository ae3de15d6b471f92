import { Group } from "@mantine/core";
import { Redirect, useLocation } from "wouter";
import { Page } from "../layout.tsx";
import { ShopChoice } from "../shop-choice.tsx";
import { Empty } from "../states.tsx";
import { Tabs } from "../tabs.tsx";
import { t } from "../texts.ts";
import { ComplaintsReport } from "./complaints.tsx";
import { Gaps } from "./gaps.tsx";
import { Choice, DAY_CHOICES, Downloads, useFilters } from "./parts.tsx";
import type { PersonProps } from "./props.ts";
import { PERIOD_CHOICES, StatsReport } from "./stats.tsx";
import { words } from "./texts.ts";

const REPORTS = [
  { name: "stats", path: "/reports", filter: "period", usual: "week", choices: PERIOD_CHOICES, Body: StatsReport },
  {
    name: "complaints",
    path: "/reports/complaints",
    filter: "days",
    usual: "7",
    choices: DAY_CHOICES,
    Body: ComplaintsReport,
  },
  { name: "gaps", path: "/reports/gaps", filter: "days", usual: "90", choices: DAY_CHOICES, Body: Gaps },
] as const;

function Report({ person, open }: PersonProps & { open: (typeof REPORTS)[number] }) {
  const [filters, setFilter] = useFilters<string>({ shop: "", [open.filter]: open.usual });
  const { shop = "", [open.filter]: period = "" } = filters;
  if (person.shops.length === 0)
    return (
      <Page title={t.sections.reports} wide>
        <Empty title={words.noShops} />
      </Page>
    );
  const tabs = REPORTS.map(({ name, path }) => ({
    href: shop ? `${path}?${new URLSearchParams({ shop })}` : path,
    title: words.tabs[name],
    isOpen: name === open.name,
  }));
  return (
    <Page title={t.sections.reports} wide>
      <div className="report-tabs">
        <Tabs label={t.sections.reports} tabs={tabs} />
      </div>
      <Group gap="xs">
        <ShopChoice shops={person.shops} value={shop} onChange={setFilter("shop")} />
        <Choice label={words.period} data={open.choices} value={period} onChange={setFilter(open.filter)} />
        <Downloads path={`/reports/${open.name}/file`} params={filters} />
      </Group>
      <open.Body person={person} filters={filters} />
    </Page>
  );
}

export default function ReportsPage({ person }: PersonProps) {
  const [path] = useLocation();
  const open = REPORTS.find((report) => report.path === path);
  return open ? <Report person={person} open={open} /> : <Redirect to="/reports" replace />;
}
