// What the pages of reports, products and the analyst have in common.

import "./reports.css";
import { Button, Group, NativeSelect } from "@mantine/core";
import { Link, useSearchParams } from "wouter";
import { REPORT_DAYS } from "../../../domain/reports/terms.ts";
import type { Quote } from "../../api/reports/parts.ts";
import { Rating } from "../item/list.tsx";
import { api } from "../requests.ts";
import { language, timeOf } from "../texts.ts";
import { words } from "./texts.ts";

/** Filters that are kept in the address, each with its default. */
export function useFilters<Name extends string>(usual: Record<Name, string>) {
  const [params, setParams] = useSearchParams();
  const filters = { ...usual };
  for (const name in usual) filters[name] = params.get(name) ?? usual[name];
  const setFilter = (name: Name) => (value: string) =>
    setParams(
      (before) => {
        const after = new URLSearchParams(before);
        if (value === usual[name]) after.delete(name);
        else after.set(name, value);
        return after;
      },
      { replace: true },
    );
  return [filters, setFilter] as const;
}

export const DAY_CHOICES = REPORT_DAYS.map((days) => ({ value: `${days}`, label: words.days[days] }));

interface ChoiceProps {
  label: string;
  data: { value: string; label: string }[];
  value: string;
  onChange(value: string): void;
}

export function Choice({ label, onChange, ...rest }: ChoiceProps) {
  return <NativeSelect aria-label={label} {...rest} onChange={(event) => onChange(event.target.value)} />;
}

export function Downloads({
  path,
  params,
  formats = ["xlsx", "csv"],
}: {
  path: string;
  params?: object;
  formats?: string[];
}) {
  return (
    <Group gap={6}>
      {formats.map((format) => (
        <Button
          key={format}
          component="a"
          href={api.url(path, { ...params, format, language })}
          download
          variant="subtle"
          size="compact-sm"
          aria-label={words.download(format.toUpperCase())}
        >
          {`↓ ${format.toUpperCase()}`}
        </Button>
      ))}
    </Group>
  );
}

export function Tiles({ tiles }: { tiles: { title: string; value: string | null; note?: string }[] }) {
  return (
    <dl className="figure-tiles">
      {tiles.map(({ title, value, note }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd className="large-figure">{value ?? "–"}</dd>
          {note && <dd className="quiet">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}

export function Warnings({ lines }: { lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <ul className="figure-warnings prose">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

export function Quotes({ quotes, kind = "review" }: { quotes: Quote[]; kind?: "review" | "claim" }) {
  return quotes.map(({ rating, written_at, text }) => (
    <blockquote key={written_at + text} className="buyer-quote">
      <p className="quiet">
        <Rating rating={rating} kind={kind} /> {timeOf(written_at)}
      </p>
      <p className="prose">{text}</p>
    </blockquote>
  ));
}

export const knowledgeHref = (shopId: number, sku: string | null, more: Record<string, string> = {}) =>
  `/knowledge?${new URLSearchParams({ shop: `${shopId}`, ...(sku && { sku }), ...more })}`;

export function ProductLink({ shop, sku, title }: { shop: { id: number }; sku: string; title: string }) {
  return (
    <Link href={`/products/${shop.id}/${encodeURIComponent(sku)}`} className="product-link prose">
      {title || words.article(sku)}
    </Link>
  );
}
