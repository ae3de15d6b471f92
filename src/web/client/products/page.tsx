import "./products.css";
import { usePathname } from "wouter/use-browser-location";
import type { PersonProps } from "../reports/props.ts";
import { ProductList } from "./list.tsx";
import { ProductPage } from "./product.tsx";

export default function ProductsPage({ person }: PersonProps) {
  // The router's own parameters are half decoded, which would spoil an article with a slash or a per cent sign.
  const [path] = /^\/products\/\d+\/[^/]+/.exec(usePathname()) ?? [];
  return path ? <ProductPage key={path} person={person} path={path} /> : <ProductList person={person} />;
}
