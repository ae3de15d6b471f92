import type { Attachment } from "../../domain/cases/case.ts";
import type { Decision } from "../../domain/claims/claim.ts";
import type { Claim, ClaimRef, ClaimSighting, Claims, Download } from "../cases.ts";
import type { RateLimit } from "../http.ts";
import type { SendResult } from "../marketplace.ts";
import { type OnUnreadable, readRows } from "../unreadable.ts";
import { type CaseApi, downloadLink, refusalOf } from "./cases.ts";
import { AWAITS_RECEIPT, bearsOut, claimRow, claimsPage } from "./claim-rows.ts";
import { caseRefusal, requireCaseRight } from "./token.ts";

const HOST = "returns-api";
/** 20 calls a minute, spread evenly: a list has no cursor, so it must never be put off midway by a long wait. */
const RATE: RateLimit = { name: "claims", calls: 1, seconds: 3 };
const PAGE = 200;

export class WildberriesClaims implements Claims {
  readonly minPollSeconds = 0;
  readonly bearsOut = bearsOut;

  constructor(private readonly api: CaseApi) {}

  async *waiting(storedStages: ReadonlyMap<string, string>, onUnreadable?: OnUnreadable): AsyncIterable<Claim[]> {
    requireCaseRight(this.api.connection.token, "claims");
    // A return that awaits its receipt may be in the archive, which only shops that have one need to read.
    const lists = [...storedStages.values()].includes(AWAITS_RECEIPT) ? [false, true] : [false];
    for (const is_archive of lists) {
      for (let offset = 0; ; ) {
        const { claims, total } = await this.list({ is_archive, limit: PAGE, offset });
        yield readRows(claimRow, claims, "id", onUnreadable).filter(({ waits }) => waits);
        offset += claims.length;
        if (claims.length === 0 || offset >= total) break;
      }
    }
  }

  async look({ externalId }: ClaimRef): Promise<ClaimSighting> {
    requireCaseRight(this.api.connection.token, "claims");
    // In the order in which a claim moves, so that one decided between the two calls is still found.
    for (const is_archive of [false, true]) {
      const { claims, total } = await this.list({ is_archive, id: externalId });
      const claim = readRows(claimRow, claims, "id").find((claim) => claim.externalId === externalId);
      if (claim) return { seen: "present", claim };
      if (claims.length > 0 || total > 0) return { seen: "unreadable" };
    }
    return { seen: "gone" };
  }

  async reserveDecision({ externalId: id }: Claim): Promise<(decision: Decision) => Promise<SendResult>> {
    const { client, connection } = this.api;
    const error = caseRefusal(connection.token, "claims", "write");
    if (error) return async () => ({ outcome: "not_sent", error });
    await client.turn(RATE);
    const url = this.api.url(HOST, "/api/v1/claim");
    return ({ action, comment }) =>
      client.write(
        { rate: RATE, method: "PATCH", url, body: { id, action, comment: comment || undefined } },
        (response) => (response.status >= 400 ? refusalOf(response) : { outcome: "accepted", postedId: null }),
      );
  }

  download({ ref }: Attachment): Promise<Download> {
    return downloadLink(ref, this.api.connection.origin);
  }

  private list(query: Record<string, string | number | boolean>) {
    const url = this.api.url(HOST, "/api/v1/claims");
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, `${value}`);
    return this.api.client.readAs(claimsPage, { rate: RATE, method: "GET", url });
  }
}
