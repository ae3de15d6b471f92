import { Button, Group, NativeSelect, Text, TextInput, VisuallyHidden } from "@mantine/core";
import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "wouter";
import type { Person } from "../api/account.ts";
import type { Item } from "../api/item.ts";
import type { SearchResult } from "../api/search.ts";
import { sendDecision } from "./inbox/use-inbox.ts";
import { ItemList } from "./item/list.tsx";
import { ItemView } from "./item/view.tsx";
import { api, queries, REFRESH_MS } from "./requests.ts";
import { ShopChoice } from "./shop-choice.tsx";
import { Empty, Loading, submitted, Trouble } from "./states.tsx";
import { t } from "./texts.ts";

function FoundItem({ id, onBack }: { id: string; onBack(): void }) {
  const queryKey = ["item", id];
  const found = useQuery({
    queryKey,
    queryFn: () => api.get<Item>(`/inbox/${encodeURIComponent(id)}`),
    refetchInterval: REFRESH_MS,
  });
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
  const asked = Object.fromEntries(params);
  const { q = "", shop = "", item: openId, kind, stars, period } = asked;
  const change = (more: Record<string, string>) =>
    setParams(
      Object.entries({ ...asked, item: "", ...more }).filter(([, value]) => value),
      { replace: "item" in more },
    );
  const found = useInfiniteQuery({
    queryKey: ["search", q, shop, kind, stars, period],
    queryFn: ({ pageParam: after }) =>
      q === ""
        ? api.get<SearchResult>("/published", { shop, after })
        : api.get<SearchResult>("/search", { q, shop, kind, stars, period, after }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
  });
  const items = found.data?.pages.flatMap((page) => page.items) ?? [];

  return (
    <div className="panes" data-reading={openId !== undefined}>
      <VisuallyHidden component="h1">{t.sections.search}</VisuallyHidden>
      <div className="list-pane">
        <search>
          <form className="tools" onSubmit={submitted((fields) => change({ q: `${fields.q}`.trim() }))}>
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
            <ShopChoice shops={shops} value={shop} onChange={(chosen) => change({ shop: chosen })} />
            {q !== "" && (
              <Group gap={6} grow wrap="nowrap">
                {Object.entries(t.search.filters).map(([name, { label, choices }]) => (
                  <NativeSelect
                    key={name}
                    size="xs"
                    aria-label={label}
                    value={asked[name] ?? ""}
                    data={[{ value: "", label }, ...choices.map(([value = "", label = ""]) => ({ value, label }))]}
                    onChange={({ target }) => change({ [name]: target.value })}
                  />
                ))}
              </Group>
            )}
            <Trouble error={found.error} />
            {found.data?.pages[0]?.indexing && (
              <Text size="sm" c="dimmed">
                {t.search.indexing}
              </Text>
            )}
          </form>
        </search>
        <div className="scrolls">
          {q === "" && items.length > 0 && <h2 className="list-title">{t.search.published}</h2>}
          {found.isLoading && <Loading />}
          {found.isSuccess &&
            items.length === 0 &&
            (q === "" ? <Empty hint={t.search.hint} /> : <Empty title={t.search.none} />)}
          <ItemList
            items={items}
            label={q === "" ? t.search.published : t.search.found}
            namesShops={shops.length > 1 && !shop}
            openId={openId}
            onOpen={(item) => change({ item })}
          />
          {found.hasNextPage && (
            <Button variant="subtle" fullWidth onClick={() => found.fetchNextPage()}>
              {t.frame.more}
            </Button>
          )}
        </div>
      </div>
      <div className="item-pane">
        {openId && <FoundItem key={openId} id={openId} onBack={() => change({ item: "" })} />}
      </div>
    </div>
  );
}
