import "./shops.css";
import { Redirect, useRoute } from "wouter";
import { may } from "../../../domain/people.ts";
import type { Person } from "../../api/account.ts";
import { ConnectPage } from "./connect/page.tsx";
import { ListPage } from "./list.tsx";
import { ShopPage } from "./shop.tsx";

export default function ShopsPage({ person }: { person: Person }) {
  const [, params] = useRoute("/shops/:id/:part?");
  if (!params) return <ListPage person={person} />;
  const { id, part } = params;
  if (id === "new") return may(person, "manage") ? <ConnectPage /> : <Redirect to="/shops" replace />;
  return <ShopPage key={id} person={person} id={Number(id)} path={part ? `/${part}` : ""} />;
}
