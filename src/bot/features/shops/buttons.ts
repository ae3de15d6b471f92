import { z } from "zod";
import { MARKETPLACES } from "../../../domain/marketplace.ts";
import { BACKLOG_CHOICES } from "../../../domain/setup/backlog.ts";
import { MODES } from "../../../domain/shops.ts";
import { defineButton, defineInput, seenPart, wholeNumber } from "../../actions.ts";
import { ZONES } from "../../views/zone-buttons.ts";
import { owners, stepPart } from "../voice/frame.ts";

export const SHOPS = defineButton({ name: "shops", permission: "see" });
export const ADD_SHOP = defineButton(owners("shopAdd"));
export const MARKETPLACE = defineButton(owners("shopMarket"), z.enum(MARKETPLACES));

// The first part of these is a shop's id.
export const RENAME = defineButton(owners("shopRename"), wholeNumber);
export const DEADLINE = defineButton(owners("shopDeadline"), wholeNumber);
export const SET_DEADLINE = defineButton(owners("shopDeadlineSet"), wholeNumber, wholeNumber);
export const RATINGS = defineButton(owners("shopRatings"), wholeNumber, z.enum(["ask", "on", "off"]));
export const ZONE_LIST = defineButton(owners("shopZones"), wholeNumber);
export const ZONE = defineButton(owners("shopZone"), wholeNumber, z.enum(ZONES));
export const HISTORY = defineButton(owners("shopHistory"), wholeNumber);
export const LOAD_HISTORY = defineButton(owners("shopHistoryLoad"), wholeNumber);
export const DELETE = defineButton(owners("shopDelete"), wholeNumber);

// The first part of these is a setup's id.
export const CONTINUE = defineButton(owners("setup"), wholeNumber);
export const TRY_AGAIN = defineButton(owners("setupAgain"), wholeNumber);
export const NO_TOKEN = defineButton(owners("setupFiles"), wholeNumber);
export const SHOW_TRIAL = defineButton(owners("setupTrial"), wholeNumber);
export const SETUP_MODE = defineButton(owners("setupMode"), wholeNumber, z.enum([...MODES, "back"]));
export const BACKLOG = defineButton(owners("setupBacklog"), wholeNumber, z.enum(BACKLOG_CHOICES), seenPart);
export const CANCEL = defineButton(owners("setupCancel"), wholeNumber, stepPart);

export const TOKEN = defineInput(owners("token"), z.object({ setupId: z.int() }));
