export const API_PATH = "/api/v1";
export const AUTH_PATH = "/api/auth";
export const ASSETS_PATH = "/assets";

/** Each is the same document, whose script draws the page. */
export const PAGE_PATHS = [
  ...["/", "/sign-in", "/join", "/search", "/account", "/notices", "/budget", "/people"],
  ...["/products", "/knowledge", "/reports", "/analyst", "/files", "/shops", "/models"].map((path) => `${path}/*`),
];

export const SITE_PATHS = [...PAGE_PATHS, ...[API_PATH, AUTH_PATH, ASSETS_PATH].map((path) => `${path}/*`)];
