import { z } from "zod";
import { PERIODS } from "../../../domain/reports/terms.ts";
import { defineButton, wholeNumber } from "../../actions.ts";

/** A period, a shop or 0 for all, and the page of the shops' buttons. */
export const STATS = defineButton({ name: "stats", permission: "see" }, z.enum(PERIODS), wholeNumber, wholeNumber);
