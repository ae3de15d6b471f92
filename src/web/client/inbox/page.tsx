import { Alert, Button, CloseButton, Group, Loader, Text, VisuallyHidden } from "@mantine/core";
import { useCallback, useEffect, useRef, useState } from "react";
import { Link, useLocation, useSearchParams } from "wouter";
import type { Person } from "../../api/account.ts";
import type { Item } from "../../api/item.ts";
import { isCase } from "../case/texts.ts";
import { detailsOf } from "../item/details.tsx";
import { KeyButton, useKey } from "../item/keys.tsx";
import { ItemList } from "../item/list.tsx";
import type { Decision } from "../item/parts.tsx";
import { Remember } from "../item/remember.tsx";
import { ItemView } from "../item/view.tsx";
import { queries } from "../requests.ts";
import { ShopChoice } from "../shop-choice.tsx";
import { Empty, Loading, Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { BulkApproval } from "./bulk.tsx";
import { Filters } from "./filters.tsx";
import { type Filter, type Outcome, useInbox } from "./use-inbox.ts";
import { useKeptCase } from "./use-kept-case.ts";
import { useOpenItem } from "./use-open-item.ts";

/** The next draft comes up under the same button, where the second half of a double click would approve it unseen. */
const DOUBLE_CLICK_MS = 500;

function OutcomeBar({ outcome, onClose }: { outcome?: Outcome; onClose(): void }) {
  return (
    <div role="status">
      {outcome && (
        <div className="outcome" data-failed={outcome.failed}>
          <span className="prose">{outcome.text}</span>
          {outcome.undo && (
            <KeyButton letter="U" size="compact-sm" onClick={outcome.undo}>
              {t.inbox.undo}
            </KeyButton>
          )}
          <CloseButton aria-label={t.frame.close} onClick={onClose} />
          {outcome.answered && <Remember key={outcome.answered.id} item={outcome.answered} />}
        </div>
      )}
    </div>
  );
}

function Rewriting({ item, onLeave }: { item: Item; onLeave(): void }) {
  return (
    <div className="item">
      <h2>{item.product}</h2>
      <blockquote className="prose">{item.text}</blockquote>
      <Group gap="xs" role="status">
        <Loader size="xs" /> {t.draftCard.rewriting}
      </Group>
      <Group>
        <Button variant="default" onClick={onLeave}>
          {t.inbox.meanwhile}
        </Button>
      </Group>
    </div>
  );
}

function Inbox({ person: { shops } }: { person: Person }) {
  const [filter, setFilter] = useState<Filter>("all");
  const [shop, setShop] = useState("");
  // A phone has room for the list or for the item.
  const [reading, setReading] = useState(false);
  const inbox = useInbox(filter, shop, (id) => open(id));
  const { list, counts } = inbox;
  const { items, keep, release } = useKeptCase(inbox.items ?? []);
  const { item: listed, index, open: show, expectChange, wasJustReplaced } = useOpenItem(items);
  keep(listed, index);
  // An item leaves the list while it is rewritten, and the next draft would be taken for the result.
  const [rewritten, setRewritten] = useState<Item>();
  const awaited = items.some(({ id }) => id === rewritten?.id) ? undefined : rewritten;
  if (rewritten && !awaited) setRewritten(undefined);
  const item = awaited ? undefined : listed;
  const open = useCallback(
    (id?: string) => {
      setRewritten(undefined);
      show(id);
    },
    [show],
  );
  const read = useCallback(
    (id: string) => {
      open(id);
      setReading(true);
    },
    [open],
  );

  // A notice links to its item. One that is not among the first that wait opens beside the search.
  const [linked, [, go]] = [useSearchParams()[0].get("item"), useLocation()];
  const isListed = list.isFetchedAfterMount ? items.some(({ id }) => id === linked) : undefined;
  useEffect(() => {
    if (linked === null || isListed === undefined) return;
    if (isListed) read(linked);
    go(isListed ? "/" : `/search?${new URLSearchParams({ item: linked })}`, { replace: true });
  }, [linked, isListed, read, go]);

  const [previous, next] = [items[index - 1], items[awaited ? index : index + 1]];
  useKey("J", next && (() => open(next.id)), { repeating: true });
  useKey("K", previous && (() => open(previous.id)), { repeating: true });
  useEffect(() => {
    if (next) void queries.prefetchQuery(detailsOf(next));
  }, [next]);
  useEffect(() => {
    document.title = counts?.all ? `(${counts.all}) Otklik` : "Otklik";
  }, [counts?.all]);

  const choosing =
    <Value,>(choose: (value: Value) => void) =>
    (value: Value) => {
      release();
      choose(value);
    };
  const paused = shops.filter((one) => one.paused).map(({ name }) => name);
  const decidedAt = useRef(0);
  function decide(decided: Item, decision: Decision, more?: object): void {
    const isHasty = (decision === "approve" || isCase(decided)) && Date.now() - decidedAt.current < DOUBLE_CLICK_MS;
    if (wasJustReplaced() || isHasty) return;
    decidedAt.current = Date.now();
    release();
    open(decision === "rewrite" ? decided.id : (next ?? previous)?.id);
    if (decision === "rewrite") setRewritten(decided);
    inbox.decide(decided, decision, more);
  }

  return (
    <div className="panes" data-reading={reading && (item ?? awaited) !== undefined}>
      <VisuallyHidden component="h1">{t.sections.inbox}</VisuallyHidden>
      <div className="list-pane">
        <div className="tools">
          <ShopChoice shops={shops} value={shop} onChange={choosing(setShop)} />
          <Filters value={filter} counts={counts} onChange={choosing(setFilter)} />
          <BulkApproval items={items} onApprove={(shown) => inbox.decideAll(shown, "approve")} />
          {paused.length > 0 && (
            <Alert p="xs" color="orange" role="note">
              {t.inbox.paused(paused.join(", "))}
            </Alert>
          )}
          <Trouble error={list.error} retry={list.refetch} />
        </div>
        <div className="scrolls">
          {list.isPending && <Loading />}
          {list.isSuccess && items.length === 0 && <Empty title={t.inbox.empty} hint={t.inbox.emptyHint} />}
          <ItemList
            items={items}
            label={t.inbox.list}
            namesShops={shops.length > 1 && !shop}
            openId={item?.id}
            onOpen={read}
          />
          {list.hasNextPage && (
            <Button variant="subtle" fullWidth onClick={() => list.fetchNextPage()}>
              {t.frame.more}
            </Button>
          )}
        </div>
        {items.length > 1 && (
          <Text className="key-hint" size="xs" c="dimmed">
            {t.inbox.keys}
          </Text>
        )}
      </div>
      {/* With a key, the next item does not open scrolled past its top. */}
      <div key={item?.id} className="item-pane">
        {awaited && <Rewriting item={awaited} onLeave={() => open(listed?.id)} />}
        {item && (
          <ItemView
            key={item.id}
            item={item}
            onDecide={decide}
            onEdited={(saved) => {
              expectChange();
              inbox.setSaved(saved);
              void queries.invalidateQueries({ queryKey: ["inbox"] });
            }}
            onBack={() => {
              release();
              setReading(false);
            }}
          />
        )}
      </div>
      <OutcomeBar outcome={inbox.outcome} onClose={inbox.dismiss} />
    </div>
  );
}

export function InboxPage({ person }: { person: Person }) {
  if (person.shops.length > 0) return <Inbox person={person} />;
  const isOwner = person.role === "owner";
  return (
    <div className="welcome">
      <h1>{isOwner ? t.inbox.welcome : t.sections.inbox}</h1>
      <Text c="dimmed">{isOwner ? t.inbox.firstStep : t.inbox.noShops}</Text>
      {isOwner && (
        <Button component={Link} href="/shops/new" size="md">
          {t.inbox.connect}
        </Button>
      )}
    </div>
  );
}
