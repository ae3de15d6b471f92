import { defineButton, wholeNumber } from "../actions.ts";

/** Opens a shop's own screen. */
export const SHOP = defineButton({ name: "shop", permission: "see" }, wholeNumber);

/** Asks for a shop's new token. */
export const SHOP_TOKEN = defineButton({ name: "shopToken", permission: "manage" }, wholeNumber);
