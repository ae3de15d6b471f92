import type { ReactNode } from "react";
import type { ComplaintsReport } from "../../api/reports/complaints.ts";
import type { Returned } from "../../api/reports/parts.ts";
import { Panel } from "../layout.tsx";
import { whole } from "../texts.ts";
import { FigureTable } from "./figure-table.tsx";
import { ProductLink, Quotes } from "./parts.tsx";
import { words } from "./texts.ts";

/** Return claims by reason, if there are any. */
export function ReturnedPanel({ claims, reasons, children }: Returned & { children: ReactNode }) {
  if (claims === 0) return null;
  const { title, about, columns } = words.returned;
  const rows = reasons.map((reason) => [reason.name, whole(reason.claims)]);
  return (
    <Panel title={title(whole(claims))} hint={about}>
      <FigureTable label={title(whole(claims))} table={{ columns, rows }} />
      {children}
    </Panel>
  );
}

export function ReturnedProducts({ products, withShops }: ComplaintsReport["returned"] & { withShops: boolean }) {
  return (
    <ol className="report-list">
      {products.map((product) => (
        <li key={`${product.shop.id}/${product.sku}`}>
          <div>
            <ProductLink {...product} />
            <p className="quiet prose">
              {withShops && `${product.shop.name} · `}
              {words.returned.beside(whole(product.claims), whole(product.complaints))}
            </p>
            <p className="prose">
              {product.reasons.map(({ name, claims }) => `${name} (${whole(claims)})`).join(", ")}
            </p>
          </div>
          <Quotes quotes={product.quotes} kind="claim" />
        </li>
      ))}
    </ol>
  );
}
