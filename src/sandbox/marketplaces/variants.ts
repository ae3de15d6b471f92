import type { Product } from "./items.ts";

export interface Variant extends Product {
  /** The id of the product whose size this is. */
  groupId: string;
}

/** The characteristics by which the variants of a group differ. */
export const DISTINCTIVE = new Set(["Российский размер", "Размер производителя", "Цвет"]);

/** Ozon and Yandex Market sell each size as a product of its own. The first size keeps the product's id. */
export function variantsOf(product: Product): Variant[] {
  if (product.sizes.length === 0) return [{ ...product, groupId: product.id }];
  return product.sizes.map(({ label, russian }, index) => ({
    ...product,
    groupId: product.id,
    ...(index > 0 && { id: `${product.id}00${index}`, vendorCode: `${product.vendorCode}-${label}` }),
    characteristics: { ...product.characteristics, "Российский размер": russian, "Размер производителя": label },
  }));
}

/** Wildberries and Ozon have no field for a warranty, so there it is one of the characteristics. */
export function withWarranty({ characteristics, warrantyMonths }: Product): [name: string, value: string][] {
  return Object.entries({
    ...characteristics,
    ...(warrantyMonths && { "Гарантийный срок": `${warrantyMonths} мес.` }),
  });
}
