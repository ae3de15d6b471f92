import type { shops as ru } from "../ru/shops.ts";
import { tokens } from "./tokens.ts";

export const shops: typeof ru = { tokens };
