import { partition, sumBy, uniq } from "es-toolkit";
import { z } from "zod";
import type { Attachment, Deadline } from "../../../domain/cases/case.ts";
import type { Decision } from "../../../domain/claims/claim.ts";
import type { Claim, ClaimRef, ClaimSighting, Claims, Download } from "../../cases.ts";
import { ownUrl } from "../../download.ts";
import { BadAnswer, MarketplaceError, type SendResult } from "../../marketplace.ts";
import { idAt, type OnUnreadable, readRows } from "../../unreadable.ts";
import type { Api } from "../api.ts";
import { returnsOf } from "../sales/api.ts";
import { noOpenCampaign, openCampaigns } from "../sales/returns.ts";
import { marketId } from "../schemas.ts";
import { judgeWrite } from "../writes.ts";
import { actionsOf, decisionsSchema, submitBody } from "./actions.ts";
import { itemIdsOf, listedSchema, priceOf, type ReturnRow, returnSchema, WAITING_STATUSES } from "./claim-rows.ts";
import { Failures } from "./failures.ts";
import { CAMPAIGNS_RATE, DECISIONS, PHOTO_RATE, photoPath, type ReturnRef, returnOf, submitOf } from "./methods.ts";
import { orderLines } from "./orders.ts";
import { reasonInWords } from "./reasons.ts";

const DEADLINE: Deadline = { hours: 48, source: "stated" };

const refSchema = z.object({ campaignId: marketId, orderId: marketId, id: marketId });
const refOf = ({ externalId, address }: ClaimRef) => refSchema.parse({ ...address, id: externalId });

const isDenial = (error: unknown) => error instanceof MarketplaceError && error.problem === "token";
const distinct = (texts: string[]) => uniq(texts.filter(Boolean));

export class YandexMarketClaims implements Claims {
  readonly minPollSeconds = 0;
  campaigns?: string[];

  constructor(private readonly api: Api) {}

  async *waiting(storedStages: ReadonlyMap<string, string>, onUnreadable?: OnUnreadable) {
    const campaigns = await openCampaigns(this.api, CAMPAIGNS_RATE);
    if (campaigns.length === 0) throw noOpenCampaign();
    this.campaigns = campaigns.map(String);
    const failures = new Failures(onUnreadable);
    let denials = 0;
    for (const campaignId of campaigns) {
      try {
        // One status a call: the document's text joins them with commas, and its schema repeats the parameter.
        for (const statuses of WAITING_STATUSES) {
          const pages = this.api.pages(returnsOf(campaignId), { type: "RETURN", statuses });
          for await (const rows of pages)
            yield* this.claimsIn(campaignId, readRows(listedSchema, rows, "id", onUnreadable), storedStages, failures);
        }
      } catch (error) {
        // One campaign may fail, or be closed to the key, while the others work.
        if (error instanceof BadAnswer) failures.defer(error);
        else if (!isDenial(error) || ++denials === campaigns.length) throw error;
      }
    }
    failures.throwOutage();
  }

  async look(claim: ClaimRef): Promise<ClaimSighting> {
    const ref = refOf(claim);
    try {
      return { seen: "present", claim: await this.read(ref) };
    } catch (error) {
      if (error instanceof BadAnswer)
        return { seen: error.status === 404 && (await this.isUnlisted(ref)) ? "gone" : "unreadable" };
      // A campaign that was switched off says nothing of the key's rights.
      if (isDenial(error) && !(await openCampaigns(this.api, CAMPAIGNS_RATE)).includes(ref.campaignId))
        return { seen: "unreadable" };
      throw error;
    }
  }

  bearsOut({ waits, stage, address }: Claim, { action }: Decision): boolean {
    return !waits && stage !== "CANCELLED" && address.decided === action;
  }

  async reserveDecision(claim: Claim): Promise<(decision: Decision) => Promise<SendResult>> {
    const method = submitOf(refOf(claim));
    const itemIds = z.array(marketId).safeParse(claim.address.itemIds?.split(",")).data;
    await this.api.client.turn(method.rate);
    return async (decision) => {
      if (!itemIds) return { outcome: "refused", detail: "This claim can be decided only in the cabinet" };
      return this.api.client.write(this.api.call(method, submitBody(itemIds, decision)), judgeWrite);
    };
  }

  async download({ ref }: Attachment): Promise<Download> {
    const url = ownUrl(ref, [], this.api.origin);
    return url ? this.api.client.download(PHOTO_RATE, url) : { missing: "refused" };
  }

  /** A new claim is read as `look` reads it, so the two never differ. It is given at once, before a quota can end the poll. */
  private async *claimsIn(
    campaignId: string,
    rows: readonly z.output<typeof listedSchema>[],
    storedStages: ReadonlyMap<string, string>,
    failures: Failures,
  ): AsyncIterable<(Claim | string)[]> {
    const [stored, fresh] = partition(
      rows.filter(({ refundStatus }) => WAITING_STATUSES.includes(refundStatus)),
      ({ id, refundStatus }) => storedStages.get(id) === refundStatus,
    );
    if (stored.length > 0) yield stored.map(({ id }) => id);
    for (const { id, orderId } of fresh) {
      const claim = await failures.skipping(id, () => this.read({ campaignId, orderId, id }));
      if (claim?.waits) yield [claim];
    }
  }

  private async read(ref: ReturnRef): Promise<Claim> {
    const { campaignId, orderId, id } = ref;
    const row = await this.api.result(returnSchema, this.api.call(returnOf(ref)));
    const { entries } = row;
    const waits = WAITING_STATUSES.includes(row.refundStatus);
    const [price, itemIds] = [priceOf(row), itemIdsOf(row)];
    const actions = waits && itemIds.length > 0 ? actionsOf(await this.available(ref), price, row.units) : [];
    const [productId = null, another] = uniq(row.items.map(({ shopSku }) => shopSku));
    const decided = uniq(entries.map(({ decisionType }) => decisionType));
    return {
      externalId: id,
      address: { campaignId, orderId, itemIds: itemIds.join(","), decided: decided.join(",") },
      waits,
      stage: row.refundStatus,
      productId: another ? null : productId,
      product: await this.productsIn(row),
      orderId,
      text: distinct(entries.map(({ comment }) => comment).sort()).join("\n"),
      reason: distinct(entries.map((entry) => reasonInWords(entry.reasonType, entry.subreasonType)).sort()).join("; "),
      price,
      actions,
      cabinetOnly: waits && actions.length === 0,
      attachments: entries.flatMap(({ returnItemId, images }) =>
        returnItemId ? (images ?? []).map((hash) => ({ kind: "image", ref: photoPath(ref, returnItemId, hash) })) : [],
      ),
      createdAt: row.creationDate ?? row.updateDate ?? new Date(),
      // Counted from any later moment, it would promise time that the seller doesn't have.
      deadline: row.creationDate ? DEADLINE : null,
    };
  }

  private async available({ campaignId, id }: ReturnRef) {
    const call = this.api.call(DECISIONS, { campaignId: BigInt(campaignId), returnId: BigInt(id) });
    return (await this.api.result(decisionsSchema, call)).availableDecisions;
  }

  /** Names every item, since one decision covers them all. A claim gives only their codes. */
  private async productsIn({ orderId, items }: ReturnRow): Promise<string> {
    const lines = (await orderLines(this.api, [orderId])).get(orderId) ?? [];
    const named = uniq(items.map(({ shopSku }) => shopSku)).map((sku) => {
      const units = sumBy(items, ({ shopSku, count }) => (shopSku === sku ? count : 0));
      const name = lines.find((line) => line.sku === sku)?.product || sku;
      return units > 1 ? `${name} × ${units}` : name;
    });
    return named.join("; ");
  }

  /** A 404 may also come from a method that has moved, so the order's list of returns has to agree. */
  private async isUnlisted({ campaignId, orderId, id }: ReturnRef): Promise<boolean> {
    const rows = await new Failures().skipping(id, () => this.api.rows(returnsOf(campaignId), { orderIds: orderId }));
    return rows?.every((row) => (idAt(row, "id") ?? id) !== id) ?? false;
  }
}
