import { type ComponentType, lazy } from "react";
import type { Permission } from "../../domain/people.ts";
import { InboxPage } from "./inbox/page.tsx";
import type { PageProps } from "./layout.tsx";
import { SearchPage } from "./search.tsx";
import type { t } from "./texts.ts";

export interface Section {
  path: string;
  name: keyof typeof t.sections;
  needs: Permission;
  Page: ComponentType<PageProps>;
}

/** The daily work. All but the inbox and search are loaded on the first visit, which keeps the inbox's script small. */
export const WORK: Section[] = [
  { path: "/", name: "inbox", needs: "decide", Page: InboxPage },
  { path: "/search", name: "search", needs: "decide", Page: SearchPage },
  { path: "/products", name: "products", needs: "see", Page: lazy(() => import("./products/page.tsx")) },
  { path: "/knowledge", name: "knowledge", needs: "decide", Page: lazy(() => import("./knowledge/page.tsx")) },
  { path: "/reports", name: "reports", needs: "see", Page: lazy(() => import("./reports/page.tsx")) },
  { path: "/analyst", name: "analyst", needs: "analyse", Page: lazy(() => import("./analyst/page.tsx")) },
  { path: "/files", name: "files", needs: "see", Page: lazy(() => import("./files/page.tsx")) },
];

export const SETTINGS: Section[] = [
  { path: "/shops", name: "shops", needs: "see", Page: lazy(() => import("./shops/page.tsx")) },
  { path: "/people", name: "people", needs: "manage", Page: lazy(() => import("./people/page.tsx")) },
  { path: "/budget", name: "budget", needs: "manage", Page: lazy(() => import("./budget/page.tsx")) },
  { path: "/models", name: "models", needs: "admin", Page: lazy(() => import("./models/page.tsx")) },
  { path: "/notices", name: "notices", needs: "see", Page: lazy(() => import("./notices/page.tsx")) },
  { path: "/account", name: "account", needs: "see", Page: lazy(() => import("./account/page.tsx")) },
];
