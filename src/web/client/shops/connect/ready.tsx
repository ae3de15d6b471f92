import { Button, Group } from "@mantine/core";
import { Link } from "wouter";
import { PROFILES } from "../../../../domain/marketplace.ts";
import type { Shop } from "../../../api/shops/status.ts";
import { Page, Panel } from "../../layout.tsx";
import { t } from "../../texts.ts";
import { Note } from "../parts.tsx";
import { Paused } from "../pause.tsx";
import { marketplaces, setupWords, shopWords, words } from "../words.ts";

const { done } = words;

/** What an owner should know and do once a shop is connected. */
export function ReadyPage({ shop }: { shop: Shop }) {
  const { id, name, connected, marketplace } = shop;
  const working = shop.can_publish ? done.next[shop.mode] : done.draftsOnly;
  return (
    <Page
      title={connected ? setupWords.done.title(name) : setupWords.done.added(name)}
      back={{ href: "/shops", title: t.sections.shops }}
    >
      {connected && (
        <Note>
          <b>{done.autoReply}</b>
          {done.aboutAutoReply(marketplaces[marketplace])}
        </Note>
      )}
      {connected && shop.paused && <Paused shop={shop} />}
      <Panel title={done.now}>
        <p>{connected ? working : words.status.byFiles}</p>
        <Group gap="xs">
          <Button component={Link} href={connected ? "/" : "/files"}>
            {connected ? done.inbox : done.files}
          </Button>
          <Button component={Link} href={`/shops/${id}`} variant="default">
            {shopWords.settings}
          </Button>
        </Group>
      </Panel>
      <Panel title={done.also}>
        <ul className="shop-list">
          <li>
            <Link href={`/shops/${id}/voice`}>{done.voice}</Link>
          </li>
          <li>
            <Link href="/people">{done.people}</Link>
          </li>
          {connected && PROFILES[marketplace].archivesBareRatings && (
            <li>
              <Link href={`/shops/${id}/settings`}>{done.ratings}</Link>
            </li>
          )}
        </ul>
      </Panel>
    </Page>
  );
}
