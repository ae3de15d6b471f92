import { defineButton, wholeNumber } from "../actions.ts";

/** Opens a shop's own screen. */
export const SHOP = defineButton({ name: "shop", permission: "see" }, wholeNumber);
