import { Button, Group, Stack } from "@mantine/core";
import { Link } from "wouter";
import { may } from "../../../domain/people.ts";
import type { Person } from "../../api/account.ts";
import type { Shop } from "../../api/shops/status.ts";
import { Page } from "../layout.tsx";
import { Empty, Loaded } from "../states.tsx";
import { t, timeOf } from "../texts.ts";
import { useSetups, useShops } from "./data.ts";
import { Note, State, Troubles } from "./parts.tsx";
import { PauseButton, Paused } from "./pause.tsx";
import { marketplaces, setupWords, voiceWords, words } from "./words.ts";

function Row({ shop }: { shop: Shop }) {
  const facts = [
    marketplaces[shop.marketplace],
    shop.connected && voiceWords.mode.names[shop.mode],
    shop.polled_at && `${words.status.polled}: ${timeOf(shop.polled_at)}`,
  ];
  return (
    <Stack component="li" className="panel shop-row" gap={6}>
      <Group justify="space-between" gap="xs">
        <h2 className="prose">
          <Link href={`/shops/${shop.id}`}>{shop.name}</Link>
        </h2>
        <State shop={shop} />
      </Group>
      <p className="shop-about">{facts.filter(Boolean).join(" · ")}</p>
      <Troubles shop={shop} />
    </Stack>
  );
}

export function ListPage({ person }: { person: Person }) {
  const [isOwner, decides] = [may(person, "manage"), may(person, "decide")];
  const shops = useShops();
  const setups = useSetups(isOwner);
  const tools = (
    <>
      {decides && shops.data?.some(({ connected, paused }) => connected && !paused) && <PauseButton />}
      {isOwner && (
        <Button component={Link} href="/shops/new">
          {words.list.add}
        </Button>
      )}
    </>
  );
  return (
    <Page title={t.sections.shops} tools={tools}>
      {decides && shops.data?.some(({ paused }) => paused) && <Paused />}
      {setups.data?.map(({ id, shop_id, marketplace }) => (
        <Note key={id}>
          {setupWords.unfinished(marketplaces[marketplace])}
          <Link href={shop_id === null ? "/shops/new" : `/shops/${shop_id}/connect`}>{setupWords.continue}</Link>
        </Note>
      ))}
      <Loaded query={shops}>
        {(items) =>
          items.length === 0 ? (
            <Empty title={words.list.none} hint={isOwner ? words.list.noneForOwner : words.list.noneForOthers} />
          ) : (
            <Stack component="ul" className="rows" gap="sm">
              {items.map((shop) => (
                <Row key={shop.id} shop={shop} />
              ))}
            </Stack>
          )
        }
      </Loaded>
    </Page>
  );
}
