// What the pages of files and of knowledge are made of.

import "./files.css";
import { NativeSelect, type NativeSelectProps, Progress } from "@mantine/core";
import { useLocation } from "wouter";
import type { Notes as NoteList } from "../../api/files/notes.ts";
import type { Shops } from "../shop-choice.tsx";
import { Tabs } from "../tabs.tsx";
import { t } from "../texts.ts";

/** What the server has put in words, with each run of items as one list. */
export function Notes({ notes }: { notes: NoteList }) {
  if (notes.length === 0) return null;
  const blocks: { key: number; kind: string; texts: string[] }[] = [];
  for (const [key, { kind, text }] of notes.entries()) {
    const last = blocks.at(-1);
    if (kind === "item" && last?.kind === "item") last.texts.push(text);
    else blocks.push({ key, kind, texts: [text] });
  }
  return (
    <div className="notes">
      {blocks.map(({ key, kind, texts }) =>
        kind === "item" ? (
          <ul key={key}>
            {[...new Set(texts)].map((text) => (
              <li key={text}>{text}</li>
            ))}
          </ul>
        ) : (
          <p key={key} className={kind === "warning" ? "caution" : undefined}>
            {texts}
          </p>
        ),
      )}
    </div>
  );
}

/** A moving bar. With no `share`, it says only that something is under way. */
export function Working({ label, share = 1 }: { label: string; share?: number }) {
  return <Progress aria-label={label} value={Math.round(100 * Math.min(share, 1))} animated />;
}

/** The tabs of a section. Of the filters, only `shop` goes along. */
export function Subsections({
  label,
  shop,
  tabs,
}: {
  label: string;
  shop?: string;
  tabs: { href: string; title: string }[];
}) {
  const [path] = useLocation();
  if (tabs.length < 2) return null;
  const query = shop ? `?${new URLSearchParams({ shop })}` : "";
  return (
    <div className="subsections">
      <Tabs
        label={label}
        tabs={tabs.map(({ href, title }) => ({ href: href + query, title, isOpen: href === path }))}
      />
    </div>
  );
}

interface ShopSelectProps extends Omit<NativeSelectProps, "onChange" | "value"> {
  shops: Shops;
  value: number | null;
  /** The name of the choice of no shop, if there is one. */
  none?: string;
  onChange(shop: number | null): void;
}

export function ShopSelect({ shops, value, none, onChange, ...look }: ShopSelectProps) {
  const data = shops.map(({ id, name }) => ({ value: `${id}`, label: name }));
  return (
    <NativeSelect
      label={t.inbox.shop}
      data={none ? [{ value: "", label: none }, ...data] : data}
      value={value ?? ""}
      onChange={(event) => onChange(Number(event.target.value) || null)}
      {...look}
    />
  );
}

/** The options of a select, from texts by their values. */
export const optionsOf = (texts: Record<string, string>) =>
  Object.entries(texts).map(([value, label]) => ({ value, label }));
