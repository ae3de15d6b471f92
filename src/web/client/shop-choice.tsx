import { NativeSelect } from "@mantine/core";
import type { Person } from "../api/account.ts";
import { t } from "./texts.ts";

export type Shops = Person["shops"];

/** The empty value is all of them. */
export function ShopChoice({ shops, value, onChange }: { shops: Shops; value: string; onChange(shop: string): void }) {
  if (shops.length < 2) return null;
  const data = [
    { value: "", label: t.inbox.allShops },
    ...shops.map(({ id, name }) => ({ value: `${id}`, label: name })),
  ];
  return (
    <NativeSelect
      aria-label={t.inbox.shop}
      data={data}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
