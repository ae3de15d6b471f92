import { Button, Group, Table, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useInfiniteQuery } from "@tanstack/react-query";
import type { ProductList as Listed } from "../../api/products/schemas.ts";
import { Page } from "../layout.tsx";
import { Choice, DAY_CHOICES, ProductLink, useFilters } from "../reports/parts.tsx";
import type { PersonProps } from "../reports/props.ts";
import { inUnit, words } from "../reports/texts.ts";
import { api } from "../requests.ts";
import { ShopChoice } from "../shop-choice.tsx";
import { Empty, Loading, Trouble } from "../states.tsx";
import { t, whole } from "../texts.ts";
import { own } from "./texts.ts";

const TYPING_MS = 250;
const ORDERS = Object.entries(own.orders).map(([value, label]) => ({ value, label }));

function Products({ items, withShops }: { items: Listed["items"]; withShops: boolean }) {
  return (
    <Table className="figure-table product-table" highlightOnHover>
      <Table.Thead>
        <Table.Tr>
          {[words.columns.product, own.columns.reviews, own.columns.rating, own.columns.complaints].map((title) => (
            <Table.Th key={title}>{title}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {items.map((product) => (
          <Table.Tr key={`${product.shop.id}/${product.sku}`}>
            <Table.Td>
              <ProductLink {...product} />
              <p className="quiet prose">{withShops ? `${product.sku} · ${product.shop.name}` : product.sku}</p>
            </Table.Td>
            <Table.Td>{product.reviews > 0 ? whole(product.reviews) : "–"}</Table.Td>
            <Table.Td>{inUnit("stars", product.rating)}</Table.Td>
            <Table.Td>{product.reviews > 0 ? whole(product.complaints) : "–"}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

export function ProductList({ person: { shops } }: PersonProps) {
  const [filters, setFilter] = useFilters({ q: "", shop: "", days: "30", order: "reviews" });
  const [q] = useDebouncedValue(filters.q, TYPING_MS);
  const wanted = { ...filters, q };
  const list = useInfiniteQuery({
    queryKey: ["products", wanted],
    queryFn: ({ pageParam: after }) => api.get<Listed>("/products", { ...wanted, after }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
  });
  const items = list.data?.pages.flatMap((page) => page.items) ?? [];

  return (
    <Page title={t.sections.products} wide>
      <Group gap="xs" className="product-filters">
        <TextInput
          type="search"
          maxLength={200}
          defaultValue={filters.q}
          onChange={(event) => setFilter("q")(event.target.value)}
          aria-label={own.search}
          placeholder={own.search}
        />
        <ShopChoice shops={shops} value={filters.shop} onChange={setFilter("shop")} />
        <Choice label={words.period} data={DAY_CHOICES} value={filters.days} onChange={setFilter("days")} />
        <Choice label={own.order} data={ORDERS} value={filters.order} onChange={setFilter("order")} />
      </Group>
      <Trouble error={list.error} retry={list.refetch} />
      {list.isPending && <Loading />}
      {list.isSuccess &&
        items.length === 0 &&
        (q ? <Empty title={own.notFound} hint={own.notFoundHint} /> : <Empty title={own.none} hint={own.noneHint} />)}
      {items.length > 0 && (
        <>
          <p className="quiet">
            {own.ofPeriod} {!list.data?.pages[0]?.whole_history && own.partial}
          </p>
          <Products items={items} withShops={!filters.shop && shops.length > 1} />
        </>
      )}
      {list.hasNextPage && (
        <Button variant="subtle" loading={list.isFetchingNextPage} onClick={() => list.fetchNextPage()}>
          {t.frame.more}
        </Button>
      )}
    </Page>
  );
}
