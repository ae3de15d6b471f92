import { z } from "zod";
import { namedVariant } from "../../domain/replies/purchase.ts";
import { brandAndCategory, cardLines, detail, measure, packageDetails } from "../card-lines.ts";
import { id, label, readableRows, text } from "../fields.ts";
import type { ProductCard } from "../marketplace.ts";
import { bySize, sizesMade } from "../sizes.ts";

const scalar = z.union([z.string(), z.number(), z.boolean()]);

/** A product with no sizes still has one, called "0". */
const sizeName = label.transform((size) => namedVariant(size) ?? "");
const sizeSchema = z.object({ techSize: sizeName, wbSize: sizeName });

function sizeGrid(sizes: z.output<typeof sizeSchema>[]): string[] {
  return sizes
    .toSorted((one, other) => bySize(one.wbSize, other.wbSize) || bySize(one.techSize, other.techSize))
    .map(({ techSize, wbSize }) =>
      techSize && wbSize && techSize !== wbSize ? `${techSize} (российский ${wbSize})` : techSize || wbSize,
    )
    .filter(Boolean);
}

export const cardSchema = z
  .object({
    nmID: id,
    title: text,
    brand: label,
    subjectName: label,
    description: text,
    characteristics: readableRows(z.object({ name: text, value: z.union([scalar, z.array(scalar)]).catch("") })),
    sizes: readableRows(sizeSchema),
    dimensions: z.object({ length: measure, width: measure, height: measure, weightBrutto: measure }).catch({}),
    wholesale: z
      .object({ enabled: z.literal(true), quantum: measure })
      .nullable()
      .catch(null),
    kizMarked: z.boolean().catch(false),
  })
  .transform(
    (card): ProductCard => ({
      productId: card.nmID,
      title: card.title,
      ...brandAndCategory(card.brand, card.subjectName),
      // Cards in the trash are not listed, and «Контент» tells nothing of stock.
      onSale: true,
      ...cardLines(
        card.description,
        [
          ["Бренд", card.brand],
          ...card.characteristics.map(({ name, value }) => [name, [value].flat().join(", ")] as const),
        ],
        [
          ...sizesMade(sizeGrid(card.sizes)),
          ...packageDetails({ ...card.dimensions, weight: card.dimensions.weightBrutto }),
          ...detail("Количество в оптовой упаковке", card.wholesale?.quantum ? `${card.wholesale.quantum} шт.` : ""),
          ...detail("Маркировка «Честный знак»", card.kizMarked ? "есть" : ""),
        ],
      ),
    }),
  );
