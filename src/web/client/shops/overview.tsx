import { Button, Group, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Link, useLocation } from "wouter";
import { PROFILES } from "../../../domain/marketplace.ts";
import { may } from "../../../domain/people.ts";
import type { Person } from "../../api/account.ts";
import type { Shop, ShopHistory } from "../../api/shops/status.ts";
import type { ShopAccess } from "../../api/shops/token.ts";
import { Dialog, FormButtons, Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { submitted, Trouble } from "../states.tsx";
import { language, timeOf } from "../texts.ts";
import { CaseReading } from "./cases.tsx";
import { useChange } from "./data.ts";
import { State, Troubles } from "./parts.tsx";
import { Directions, Rights, TokenField } from "./token.tsx";
import { historyWords, marketplaces, shopWords, voiceWords, words } from "./words.ts";

const { status } = words;

function expiryOf({ token_expires_at, marketplace }: Shop): string {
  if (!token_expires_at) return PROFILES[marketplace].token.neverExpires ? status.noExpiry : status.unknownExpiry;
  const end = new Date(token_expires_at);
  return end < new Date() ? status.expired : status.until(end.toLocaleDateString(language));
}

function Renewal({ shop, onClose }: { shop: Shop; onClose(): void }) {
  const renew = useChange((fields: object) => api.post<ShopAccess>(`/shops/${shop.id}/token`, fields));
  return (
    <Dialog title={renew.data ? status.replaced : shopWords.replaceToken} size="lg" onClose={onClose}>
      {renew.data ? (
        <>
          <Rights access={renew.data} />
          <Button onClick={onClose} autoFocus>
            {status.done}
          </Button>
        </>
      ) : (
        <form onSubmit={submitted(renew.mutate)}>
          <Stack gap="sm">
            <Directions marketplace={shop.marketplace} />
            <TokenField description={status.aboutRenewal} data-autofocus />
            <Trouble error={renew.error} />
            <FormButtons label={status.renew} busy={renew.isPending} onCancel={onClose} />
          </Stack>
        </form>
      )}
    </Dialog>
  );
}

function Connection({ shop, isOwner }: { shop: Shop; isOwner: boolean }) {
  const [isRenewing, { open, close }] = useDisclosure();
  const [, navigate] = useLocation();
  const begin = useChange(() => api.post("/setups", { shop_id: shop.id }));
  const connect = () => begin.mutate(undefined, { onSuccess: () => navigate(`/shops/${shop.id}/connect`) });
  const facts = [
    [status.marketplace, marketplaces[shop.marketplace]],
    [words.tabs.mode, voiceWords.mode.names[shop.mode]],
    [status.polled, shop.polled_at ? timeOf(shop.polled_at) : status.never],
    [status.token, expiryOf(shop)],
  ];
  return (
    <Panel title={status.title} tools={<State shop={shop} />}>
      <dl className="shop-facts">
        {facts.slice(0, shop.connected ? undefined : 1).map(([name, value]) => (
          <div key={name}>
            <dt className="quiet">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {!shop.connected && <Text size="sm">{status.byFiles}</Text>}
      {isOwner && (
        <Group gap="xs">
          {!shop.connected && (
            <Button component={Link} href="/files">
              {words.done.files}
            </Button>
          )}
          <Button variant="default" loading={begin.isPending} onClick={shop.connected ? open : connect}>
            {shop.connected ? shopWords.replaceToken : shopWords.addToken}
          </Button>
        </Group>
      )}
      <Trouble error={begin.error} />
      {isRenewing && <Renewal shop={shop} onClose={close} />}
    </Panel>
  );
}

function History({ shop, isOwner }: { shop: Shop; isOwner: boolean }) {
  const path = `/shops/${shop.id}/history`;
  const load = useChange(() => api.post(path));
  // Only when asked, since the count reads all of the shop's items.
  const count = useMutation({ mutationFn: () => api.get<ShopHistory>(path) });
  return (
    <Panel title={historyWords.title} hint={historyWords.about}>
      <p className="prose" role="status">
        {historyWords.states[shop.history]}
        {count.data && `\n${count.data.summary.join("\n") || status.nothingLoaded}`}
      </p>
      <Trouble error={load.error ?? count.error} />
      <Group gap="xs">
        {isOwner && shop.connected && shop.history !== "loading" && (
          <Button variant="default" loading={load.isPending} onClick={() => load.mutate()}>
            {shop.history === "loaded" ? historyWords.loadAgain : historyWords.load}
          </Button>
        )}
        {isOwner && (
          <Button component={Link} href="/files" variant="default">
            {status.fromFile}
          </Button>
        )}
        <Button variant="default" loading={count.isPending} onClick={() => count.mutate()}>
          {status.count}
        </Button>
      </Group>
    </Panel>
  );
}

export function Overview({ shop, person }: { shop: Shop; person: Person }) {
  const isOwner = may(person, "manage");
  return (
    <>
      <Troubles shop={shop} />
      <Connection shop={shop} isOwner={isOwner} />
      {shop.connected && <CaseReading shop={shop} />}
      <History shop={shop} isOwner={isOwner} />
    </>
  );
}
