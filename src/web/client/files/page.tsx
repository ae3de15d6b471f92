import { Fragment } from "react";
import { Redirect, useLocation } from "wouter";
import { may } from "../../../domain/people.ts";
import type { PageProps } from "../layout.tsx";
import { Page, Panel } from "../layout.tsx";
import { t } from "../texts.ts";
import { CurrentFile } from "./current-file.tsx";
import { HistoryTab } from "./history.tsx";
import { Subsections } from "./parts.tsx";
import { SalesTab } from "./sales.tsx";
import { words } from "./texts.ts";

const KINDS = [
  ["reviews", "decide"],
  ["history", "manage"],
  ["sales", "analyse"],
  ["knowledge", "manage"],
] as const;

function UploadTab({ person }: PageProps) {
  const kinds = KINDS.filter(([, needs]) => may(person, needs)).map(([kind]) => words.kinds[kind]);
  return (
    <>
      <CurrentFile shops={person.shops} title={words.upload.title} />
      <Panel title={words.kinds.title}>
        <dl className="file-kinds">
          {kinds.map(([name, about]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{about}</dd>
            </Fragment>
          ))}
        </dl>
      </Panel>
    </>
  );
}

export default function FilesPage({ person }: PageProps) {
  const [path] = useLocation();
  const tabs = [
    { href: "/files", title: words.tabs.upload, Tab: UploadTab, isTheirs: true },
    {
      href: "/files/sales",
      title: words.tabs.sales,
      Tab: SalesTab,
      isTheirs: may(person, "analyse") && person.shops.length > 0,
    },
    { href: "/files/history", title: words.tabs.history, Tab: HistoryTab, isTheirs: may(person, "decide") },
  ].filter(({ isTheirs }) => isTheirs);
  const open = tabs.find(({ href }) => href === path);
  if (!open) return <Redirect to="/files" replace />;
  return (
    <Page title={t.sections.files}>
      <Subsections label={t.sections.files} tabs={tabs} />
      <open.Tab person={person} />
    </Page>
  );
}
