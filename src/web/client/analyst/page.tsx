import "./analyst.css";
import { Redirect, useLocation } from "wouter";
import { Page } from "../layout.tsx";
import type { PersonProps } from "../reports/props.ts";
import { Tabs } from "../tabs.tsx";
import { t } from "../texts.ts";
import { Conversation } from "./conversation.tsx";
import { Definitions } from "./definitions.tsx";
import { Metrics } from "./metrics.tsx";
import { own } from "./texts.ts";

const PARTS = [
  { href: "/analyst", title: own.tabs.ask, Body: Conversation },
  { href: "/analyst/metrics", title: own.tabs.metrics, Body: Metrics },
  { href: "/analyst/definitions", title: own.tabs.definitions, Body: Definitions },
];

export default function AnalystPage({ person }: PersonProps) {
  const [path] = useLocation();
  const open = PARTS.find(({ href }) => href === path);
  if (!open) return <Redirect to="/analyst" replace />;
  return (
    <Page title={t.sections.analyst}>
      <div className="report-tabs">
        <Tabs label={t.sections.analyst} tabs={PARTS.map((part) => ({ ...part, isOpen: part === open }))} />
      </div>
      <open.Body person={person} />
    </Page>
  );
}
