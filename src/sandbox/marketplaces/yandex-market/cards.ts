import { createHash } from "node:crypto";
import { Hono } from "hono";
import { z } from "zod";
import type { Product } from "../items.ts";
import { DISTINCTIVE, type Variant, variantsOf } from "../variants.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { page } from "./listing.ts";
import { perMinute } from "./quotas.ts";
import { checkBody, refuse, setOf, success } from "./responses.ts";

const BUSINESS = "/v2/businesses/:businessId";
const UNIT_ID = 7;
const BOOLEANS: Record<string, string> = { да: "true", нет: "false" };
const STATUSES: Record<Product["availability"], string> = {
  on_sale: "PUBLISHED",
  sold_out: "NO_STOCKS",
  hidden: "DISABLED_BY_PARTNER",
  archived: "ARCHIVED",
};

/** Splits the characteristics as Market does: «350 мл» is 350 on the card, and a unit in the category. */
function parametersOf(product: Product) {
  return Object.entries(product.characteristics).map(([name, words], index) => {
    const [, amount, unit] = /^(\d+(?:\.\d+)?) (\p{L}+)$/u.exec(words) ?? [];
    const typeInWords = BOOLEANS[words] ? "BOOLEAN" : "TEXT";
    const id = 1000 + index;
    return {
      value: { parameterId: id, value: amount ?? BOOLEANS[words] ?? words },
      definition: {
        id,
        name,
        type: unit ? "NUMERIC" : typeInWords,
        unit: unit && { defaultUnitId: UNIT_ID, units: [{ id: UNIT_ID, name: unit, fullName: unit }] },
        required: false,
        filtering: false,
        distinctive: DISTINCTIVE.has(name),
        multivalue: false,
        allowCustomValues: true,
      },
    };
  });
}

const definitionsOf = (product: Product) => parametersOf(product).map(({ definition }) => definition);

/** Products with the same characteristics share a category, so one id means one thing in every shop. */
const categoryOf = (product: Product) =>
  (createHash("sha256")
    .update(JSON.stringify(definitionsOf(product)))
    .digest()
    .readUInt32BE() >>>
    2) +
  1;

/** Market leaves a list out instead of giving an empty one. */
const unlessEmpty = <T>(list: T[]) => (list.length > 0 ? list : undefined);

const offersBody = (max: number) => z.object({ offerIds: setOf(z.string().min(1).max(255), max) });

const productsOf = ({ shop }: Account, offerIds?: string[] | null) =>
  shop
    .products()
    .flatMap(variantsOf)
    .filter(({ id }) => offerIds?.includes(id) ?? true);

const groupOf = ({ sizes, groupId }: Variant) => (sizes.length > 0 ? groupId : undefined);

const weightDimensions = ({ parcel }: Product) =>
  parcel && { length: parcel.lengthCm, width: parcel.widthCm, height: parcel.heightCm, weight: parcel.grams / 1000 };

export function cardRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();

  app.post(`${BUSINESS}/offer-mappings`, guard("read", "cards", perMinute(100)), async (c) => {
    const { offerIds, categoryIds } = await checkBody(
      c,
      offersBody(100).extend({ categoryIds: setOf(z.coerce.number(), 200) }),
    );
    if (offerIds && categoryIds) refuse(400, "a list by offerIds takes no other filter");
    if (offerIds && (c.req.query("limit") || c.req.query("pageToken"))) refuse(400, "a list by offerIds has no pages");
    const matching = productsOf(c.var.account, offerIds).filter(
      (one) => categoryIds?.includes(categoryOf(one)) ?? true,
    );
    const { rows, paging } = page(c, matching, { usual: offerIds ? 100 : 50, max: 100 });
    const offerMappings = rows.map((product) => ({
      offer: {
        offerId: product.id,
        name: product.title,
        vendor: product.brand ?? c.var.account.shop.name,
        vendorCode: product.vendorCode,
        description: product.description || undefined,
        weightDimensions: weightDimensions(product),
        guaranteePeriod: product.warrantyMonths && { timePeriod: product.warrantyMonths, timeUnit: "MONTH" },
        groupId: groupOf(product),
        archived: product.availability === "archived",
        campaigns: [{ campaignId: c.var.account.shop.campaigns.seller, status: STATUSES[product.availability] }],
      },
      mapping: {
        marketCategoryId: categoryOf(product),
        marketCategoryName: c.var.account.shop.categoryOf(product),
      },
    }));
    return success({ offerMappings, paging });
  });

  app.post(`${BUSINESS}/offer-cards`, guard("read", "cards", perMinute(100)), async (c) => {
    const { offerIds } = await checkBody(c, offersBody(200));
    const { rows, paging } = page(c, productsOf(c.var.account, offerIds), { usual: 100, max: 200 });
    const offerCards = rows.map((product) => ({
      offerId: product.id,
      mapping: { marketCategoryId: categoryOf(product) },
      groupId: groupOf(product),
      parameterValues: unlessEmpty(parametersOf(product).map(({ value }) => value)),
    }));
    return success({ offerCards, paging });
  });

  app.post("/v2/category/:categoryId/parameters", guard("read", "cards", perMinute(100)), (c) => {
    const categoryId = Number(c.req.param("categoryId"));
    const product = productsOf(c.var.account).find((candidate) => categoryOf(candidate) === categoryId);
    if (!product) refuse(404, "there is no such category");
    return success({ categoryId, parameters: unlessEmpty(definitionsOf(product)) });
  });

  return app;
}
