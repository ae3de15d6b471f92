import { tokens } from "./tokens.ts";

export const shops = { tokens };
