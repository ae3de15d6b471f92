import "./knowledge.css";
import { Button, Stack } from "@mantine/core";
import { Redirect, useLocation } from "wouter";
import { may } from "../../../domain/people.ts";
import { CurrentFile } from "../files/current-file.tsx";
import { Download } from "../files/download.tsx";
import { ShopSelect, Subsections } from "../files/parts.tsx";
import { words as fileWords } from "../files/texts.ts";
import type { PageProps } from "../layout.tsx";
import { Page, Panel } from "../layout.tsx";
import { Empty } from "../states.tsx";
import { t } from "../texts.ts";
import { useAddress } from "./address.ts";
import { EntryDialog } from "./entry.tsx";
import { LearningPanel } from "./learning.tsx";
import { EntriesTab } from "./list.tsx";
import { Proposals } from "./proposals.tsx";
import { words } from "./texts.ts";

/** For a tab that is about one shop: the one in the URL, or else the first. */
function useShop({ shops }: PageProps["person"]) {
  const address = useAddress();
  const id = (shops.find(({ id }) => `${id}` === address.get("shop")) ?? shops[0])?.id ?? 0;
  const choice = shops.length > 1 && (
    <ShopSelect mr="auto" shops={shops} value={id} onChange={(shop) => address.set({ shop: shop ?? "" })} />
  );
  return { id, choice };
}

function ProposalsTab({ person }: PageProps) {
  const { id, choice } = useShop(person);
  return (
    <Stack gap="lg" maw={760}>
      {choice}
      <LearningPanel key={`learning ${id}`} shop={id} mayStart={may(person, "manage")} />
      <Proposals key={id} shop={id} />
    </Stack>
  );
}

function TableTab({ person }: PageProps) {
  const { id, choice } = useShop(person);
  return (
    <Stack gap="lg" maw={760}>
      <Panel title={words.table.export} hint={words.table.aboutExport}>
        {choice}
        <Download label={fileWords.export.download} path="/knowledge-table" params={{ shop: id }} />
      </Panel>
      <CurrentFile shops={person.shops} title={words.table.import} hint={words.table.aboutImport} />
    </Stack>
  );
}

export default function KnowledgePage({ person }: PageProps) {
  const [path] = useLocation();
  const address = useAddress();
  const tabs = [
    { href: "/knowledge", title: words.tabs.entries, Tab: EntriesTab },
    { href: "/knowledge/proposals", title: words.tabs.proposals, Tab: ProposalsTab },
    ...(may(person, "manage") ? [{ href: "/knowledge/table", title: words.tabs.table, Tab: TableTab }] : []),
  ];
  const open = tabs.find(({ href }) => href === path);
  if (!open) return <Redirect to="/knowledge" replace />;
  if (person.shops.length === 0) {
    return (
      <Page title={t.sections.knowledge} wide>
        <Empty title={words.noShops} hint={words.noShopsHint} />
      </Page>
    );
  }
  const add = <Button onClick={() => address.set({ entry: "new" })}>{words.list.add}</Button>;
  return (
    <Page title={t.sections.knowledge} tools={add} wide>
      <Subsections label={t.sections.knowledge} shop={address.get("shop")} tabs={tabs} />
      <open.Tab person={person} />
      {address.get("entry") && <EntryDialog person={person} />}
    </Page>
  );
}
