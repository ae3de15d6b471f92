import { Button, CloseButton, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { may } from "../../../domain/people.ts";
import type { EntryList } from "../../api/knowledge/reading.ts";
import { optionsOf } from "../files/parts.tsx";
import type { PageProps } from "../layout.tsx";
import { api } from "../requests.ts";
import { ShopChoice, type Shops } from "../shop-choice.tsx";
import { Empty, Loaded, submitted } from "../states.tsx";
import { t, whole } from "../texts.ts";
import { useAddress } from "./address.ts";
import { EntryTable } from "./table.tsx";
import { knowledge, words } from "./texts.ts";

const PAGE_SIZE = 25;
const NO_FILTERS = { shop: "", sku: "", kind: "", standing: "", q: "" };
type Filters = typeof NO_FILTERS;

function useEntries(params: Record<string, string | number>) {
  return useQuery({
    queryKey: ["knowledge", "list", params],
    queryFn: () => api.get<EntryList>("/knowledge", params),
    placeholderData: keepPreviousData,
  });
}

function FilterBar({ shops, filters }: { shops: Shops; filters: Filters }) {
  const address = useAddress();
  const narrow = (changes: Partial<Filters>) => address.set({ ...changes, page: "" });
  const select = (name: "kind" | "standing", label: string, texts: Record<string, string>) => (
    <NativeSelect
      aria-label={label}
      data={optionsOf(texts)}
      value={filters[name]}
      onChange={(event) => narrow({ [name]: event.target.value })}
    />
  );
  return (
    <search className="entry-filters">
      <form onSubmit={submitted(({ q }) => narrow({ q: `${q}`.trim() }))}>
        <Group gap="xs" wrap="nowrap">
          <TextInput
            key={filters.q}
            {...{ name: "q", type: "search", flex: 1, maxLength: 200, defaultValue: filters.q }}
            {...{ "aria-label": words.list.words, placeholder: words.list.words }}
          />
          <Button type="submit" variant="default">
            {t.search.find}
          </Button>
        </Group>
      </form>
      <ShopChoice shops={shops} value={filters.shop} onChange={(shop) => narrow({ shop, sku: "" })} />
      {select("kind", words.form.kind, { "": words.list.anyKind, ...knowledge.plurals })}
      {select("standing", words.columns.standing, { "": words.list.anyStanding, ...knowledge.standings })}
    </search>
  );
}

/** Leads to the entries that are out of use until a person looks at them. */
function Unsettled({ shop, doubted }: { shop: string; doubted: number }) {
  const { hrefOf } = useAddress();
  const expired = useEntries({ shop, standing: "expired", limit: 1 }).data?.total ?? 0;
  if (doubted + expired === 0) return null;
  const link = (standing: "doubted" | "expired", count: number) =>
    count > 0 && (
      <Link href={hrefOf({ ...NO_FILTERS, shop, standing, page: "" })}>{words.list[standing](whole(count))}</Link>
    );
  return (
    <Group className="caution" gap="4px 16px">
      {link("doubted", doubted)}
      {link("expired", expired)}
      {words.list.unused}
    </Group>
  );
}

function Pages({ page, total, next }: Pick<EntryList, "page" | "total" | "next">) {
  const address = useAddress();
  if (total <= PAGE_SIZE) return null;
  function turn(to: number): void {
    address.set({ page: to });
    document.querySelector(".scrolls")?.scrollTo(0, 0);
  }
  return (
    <Group justify="center" gap="sm">
      <Button variant="default" disabled={page === 1} onClick={() => turn(page - 1)}>
        {words.list.previous}
      </Button>
      <Text size="sm">{words.list.page(page, Math.ceil(total / PAGE_SIZE))}</Text>
      <Button variant="default" disabled={next === null} onClick={() => turn(page + 1)}>
        {words.list.next}
      </Button>
    </Group>
  );
}

export function EntriesTab({ person }: PageProps) {
  const address = useAddress();
  const filters = Object.fromEntries(Object.keys(NO_FILTERS).map((name) => [name, address.get(name)])) as Filters;
  const isNarrowed = Object.values(filters).some(Boolean);
  const found = useEntries({ ...filters, limit: PAGE_SIZE, after: Math.max(Number(address.get("page")) - 1, 0) });
  return (
    <>
      <FilterBar shops={person.shops} filters={filters} />
      {found.data && <Unsettled shop={filters.shop} doubted={found.data.doubted} />}
      <Group gap="4px 16px" mb={-12} mih={26}>
        <Text size="sm" c="dimmed" role="status">
          {found.data && (isNarrowed || found.data.total > 0) && words.list.total(whole(found.data.total))}
        </Text>
        {filters.sku && (
          <Group gap={2} wrap="nowrap">
            <Text size="sm" className="prose">
              {words.list.onlySku(filters.sku)}
            </Text>
            <CloseButton size="sm" aria-label={words.list.anySku} onClick={() => address.set({ sku: "", page: "" })} />
          </Group>
        )}
        {isNarrowed && (
          <Text size="sm" component={Link} href="/knowledge" c="var(--mantine-color-anchor)" td="underline">
            {words.list.reset}
          </Text>
        )}
      </Group>
      <Loaded query={found}>
        {({ missed, ...list }) => (
          <>
            {missed && (
              <p className="caution">
                {`${knowledge.list.missed[missed.why](missed.id)} `}
                {missed.why === "removed" && (
                  <Link href={address.hrefOf({ entry: missed.id })}>{knowledge.conflicts.open(missed.id)}</Link>
                )}
              </p>
            )}
            {list.total > 0 ? (
              <EntryTable
                entries={list.items}
                namesShop={person.shops.length > 1 && filters.shop === ""}
                isOwner={may(person, "manage")}
                isStale={found.isPlaceholderData}
              />
            ) : isNarrowed ? (
              !missed && <Empty title={knowledge.list.nothingFound} />
            ) : (
              <Empty title={words.list.empty} hint={words.list.emptyHint} />
            )}
            <Pages {...list} />
          </>
        )}
      </Loaded>
    </>
  );
}
