import type { shops as ru } from "../ru/shops.ts";

export const shops: typeof ru = {};
