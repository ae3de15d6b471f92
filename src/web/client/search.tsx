import { Button, Group, Text, TextInput, VisuallyHidden } from "@mantine/core";
import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useSearchParams } from "wouter";
import type { Person } from "../api/account.ts";
import type { Item } from "../api/item.ts";
import type { SearchResult } from "../api/search.ts";
import { REFRESH_MS, sendDecision } from "./inbox/use-inbox.ts";
import { ItemList } from "./item/list.tsx";
import { ItemView } from "./item/view.tsx";
import { api, queries } from "./requests.ts";
import { ShopChoice } from "./shop-choice.tsx";
import { Empty, Loading, submitted, Trouble } from "./states.tsx";
import { t } from "./texts.ts";

function FoundItem({ id, onBack }: { id: string; onBack(): void }) {
  const queryKey = ["item", id];
  const found = useQuery({ queryKey, queryFn: () => api.get<Item>(`/inbox/${id}`), refetchInterval: REFRESH_MS });
  async function show(item: Item): Promise<void> {
    // An answer that is on its way was read before this change.
    await queries.cancelQueries({ queryKey });
    queries.setQueryData(queryKey, item);
  }
  const decision = useMutation({
    mutationFn: (given: Parameters<typeof sendDecision>) => sendDecision(...given),
    onSuccess: show,
  });
  return (
    <>
      <Trouble error={decision.error ?? found.error} />
      {found.isPending && <Loading />}
      {found.data && (
        <ItemView item={found.data} onDecide={(...given) => decision.mutate(given)} onEdited={show} onBack={onBack} />
      )}
    </>
  );
}

export function SearchPage({ person: { shops } }: { person: Person }) {
  const [params, setParams] = useSearchParams();
  const [q = "", shop = ""] = ["q", "shop"].map((name) => params.get(name) ?? "");
  const [openId, setOpenId] = useState<string>();
  const found = useInfiniteQuery({
    queryKey: ["search", q, shop],
    queryFn: ({ pageParam: after }) => api.get<SearchResult>("/search", { q, shop, after }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
    enabled: q !== "",
  });
  const items = found.data?.pages.flatMap((page) => page.items) ?? [];

  return (
    <div className="panes" data-reading={openId !== undefined}>
      <VisuallyHidden component="h1">{t.sections.search}</VisuallyHidden>
      <div className="list-pane">
        <search>
          <form className="tools" onSubmit={submitted((fields) => setParams({ q: `${fields.q}`, shop }))}>
            <Group gap="xs" wrap="nowrap">
              <TextInput
                key={q}
                name="q"
                type="search"
                flex={1}
                defaultValue={q}
                aria-label={t.search.words}
                placeholder={t.search.words}
                autoFocus
              />
              <Button type="submit">{t.search.find}</Button>
            </Group>
            <ShopChoice shops={shops} value={shop} onChange={(chosen) => setParams({ q, shop: chosen })} />
            <Trouble error={found.error} />
            {found.data?.pages[0]?.indexing && (
              <Text size="sm" c="dimmed">
                {t.search.indexing}
              </Text>
            )}
          </form>
        </search>
        <div className="scrolls">
          {q === "" && <Empty hint={t.search.hint} />}
          {found.isLoading && <Loading />}
          {found.isSuccess && items.length === 0 && <Empty title={t.search.none} />}
          <ItemList items={items} label={t.search.found} openId={openId} onOpen={setOpenId} />
          {found.hasNextPage && (
            <Button variant="subtle" fullWidth onClick={() => found.fetchNextPage()}>
              {t.frame.more}
            </Button>
          )}
        </div>
      </div>
      <div className="item-pane">
        {openId && <FoundItem key={openId} id={openId} onBack={() => setOpenId(undefined)} />}
      </div>
    </div>
  );
}
