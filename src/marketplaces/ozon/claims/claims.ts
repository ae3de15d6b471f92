import { partition } from "es-toolkit";
import type { Claims } from "../../cases.ts";
import { download, ownUrl } from "../../download.ts";
import type { HttpResponse } from "../../http.ts";
import { BadAnswer, type Connection, MarketplaceError, type SendResult } from "../../marketplace.ts";
import { OzonApi, RATES } from "../api.ts";
import { KeyRefused } from "../problems.ts";
import { refusalIn } from "../send.ts";
import { bearsOut, decisionBody } from "./actions.ts";
import { cabinetClaims, isCabinetClaim, lookInCabinet } from "./cabinet.ts";
import { lookAtRfbs, rfbsClaims } from "./rfbs.ts";

const DECIDE_PATH = "/v1/returns/rfbs/action/set";
const PHOTO_DOMAINS = ["ozon.ru", "ozone.ru", "ozonusercontent.com"];

const judge = (response: HttpResponse): SendResult =>
  response.status < 300 ? { outcome: "accepted", postedId: null } : refusalIn(response);

const lacksRole = (error: unknown) => error instanceof KeyRefused && error.lacksRole;

export function ozonClaims(connection: Connection): Claims {
  const api = new OzonApi(connection, RATES.claims);
  return {
    minPollSeconds: 0,
    bearsOut,

    /** Trouble with one list does not hide the other's claims, and a key needs the role for only one. */
    async *waiting(storedStages, onUnreadable, onPartlyDenied) {
      const [inCabinet, rfbs] = partition([...storedStages.keys()], (externalId) => isCabinetClaim({ externalId }));
      const lists = [
        { pages: cabinetClaims(api, onUnreadable), stored: inCabinet },
        { pages: rfbsClaims(api, storedStages, onUnreadable), stored: rfbs },
      ];
      const errors: MarketplaceError[] = [];
      for (const { pages, stored } of lists) {
        try {
          yield* pages;
        } catch (error) {
          if (!(error instanceof MarketplaceError) || error.problem === "throttled") throw error;
          errors.push(error);
          if (lacksRole(error)) yield stored;
        }
      }
      const failure = errors.find((error) => !lacksRole(error)) ?? errors[lists.length - 1];
      if (failure) throw failure;
      if (errors.length > 0) onPartlyDenied?.();
    },

    look: (claim) =>
      (isCabinetClaim(claim) ? lookInCabinet(api, claim) : lookAtRfbs(api, claim)).catch((error) => {
        if (error instanceof BadAnswer) return { seen: "unreadable" };
        throw error;
      }),

    async reserveDecision(claim) {
      if (isCabinetClaim(claim)) {
        return async () => ({ outcome: "refused", detail: "Ozon takes this decision only in the seller's cabinet" });
      }
      await api.turn();
      return (decision) => api.write(DECIDE_PATH, decisionBody(claim, decision), judge);
    },

    async download({ ref }) {
      const url = ownUrl(ref, PHOTO_DOMAINS, connection.origin);
      return url ? download(url) : { missing: "refused" };
    },
  };
}
