import type { ComponentType } from "react";
import { Redirect } from "wouter";
import { PROFILES } from "../../../domain/marketplace.ts";
import { may, type Permission } from "../../../domain/people.ts";
import type { Person } from "../../api/account.ts";
import type { Shop } from "../../api/shops/status.ts";
import { Page } from "../layout.tsx";
import { Empty, Loaded } from "../states.tsx";
import { Tabs } from "../tabs.tsx";
import { t } from "../texts.ts";
import { ConnectPage } from "./connect/page.tsx";
import { ReadyPage } from "./connect/ready.tsx";
import { useShops } from "./data.ts";
import { Overview } from "./overview.tsx";
import { PauseButton, Paused } from "./pause.tsx";
import { Settings } from "./settings.tsx";
import { Modes } from "./voice/modes.tsx";
import { Outcomes } from "./voice/outcomes.tsx";
import { Templates } from "./voice/templates.tsx";
import { Voice } from "./voice/voice.tsx";
import { words } from "./words.ts";

interface Part {
  path: string;
  title: string;
  needs: Permission;
  Content: ComponentType<{ shop: Shop; person: Person }>;
  /** Whether this shop has it. */
  suits?(shop: Shop): boolean;
}

const { tabs } = words;
const PARTS: Part[] = [
  { path: "", title: tabs.status, needs: "see", Content: Overview },
  { path: "/mode", title: tabs.mode, needs: "manage", Content: Modes },
  { path: "/voice", title: tabs.voice, needs: "manage", Content: Voice },
  {
    ...{ path: "/templates", title: tabs.templates, needs: "decide", Content: Templates },
    suits: ({ marketplace }) => PROFILES[marketplace].answersBareRatings,
  },
  { path: "/settings", title: tabs.settings, needs: "manage", Content: Settings },
];

/** `path` is what follows the shop's id. */
export function ShopPage({ person, id, path }: { person: Person; id: number; path: string }) {
  const shops = useShops();
  const shop = shops.data?.find((one) => one.id === id);
  const back = { href: "/shops", title: t.sections.shops };
  if (!shop) {
    return (
      <Page title={t.inbox.shop} back={back}>
        <Loaded query={shops}>{() => <Empty hint={words.list.gone} />}</Loaded>
      </Page>
    );
  }
  if (may(person, "manage") && path === "/connect") return <ConnectPage shop={shop} />;
  if (may(person, "manage") && path === "/ready") return <ReadyPage shop={shop} />;

  const parts = PARTS.filter(({ needs, suits }) => may(person, needs) && (suits?.(shop) ?? true));
  const open = parts.find((part) => part.path === path);
  if (!open) return <Redirect to={`/shops/${id}`} replace />;
  const stops = may(person, "decide") && shop.connected;
  const links = parts.map((part) => ({ href: `/shops/${id}${part.path}`, title: part.title, isOpen: part === open }));
  return (
    <Page title={shop.name} back={back} tools={stops && !shop.paused && <PauseButton shop={shop} />}>
      {stops && shop.paused && <Paused shop={shop} />}
      {parts.length > 1 && (
        <div className="shop-tabs">
          <Tabs label={tabs.label} tabs={links} />
        </div>
      )}
      <Outcomes key={path}>
        <open.Content shop={shop} person={person} />
      </Outcomes>
    </Page>
  );
}
