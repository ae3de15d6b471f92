import { z } from "zod";
import { type Listing, OPTION_LIMITS, type Price, type ProviderName } from "../domain/models/catalogue.ts";

/** Goes into ids, buttons and Yandex's model URIs. */
const modelName = z.string().regex(/^[\w./@+][\w./:@+-]{0,199}$/);

/** Cloud.ru quotes a million tokens. */
const perThousand = z
  .number()
  .min(0)
  .max(1000 * OPTION_LIMITS.price)
  .transform((roubles) => Number((roubles / 1000).toPrecision(12)))
  .optional()
  .catch(undefined);

const cloudruRow = z.object({
  id: modelName,
  reasoning: z.boolean().catch(false),
  metadata: z.object({
    type: z.literal("llm"),
    provider: z.unknown().optional(),
    prompt_tokens_cost: perThousand,
    generated_tokens_cost: perThousand,
    cache_read_tokens_cost: perThousand,
    endpoints: z
      .array(z.object({ path: z.string() }))
      .refine((all) => all.some(({ path }) => path === "/v1/chat/completions"))
      .nullish(),
  }),
});

type Reader = (row: unknown, ownPrice: Price | null) => Listing | undefined;

/** How each provider's `GET /models` describes a chat model. Any other row gives undefined. */
export const LISTING_READERS: Partial<Record<ProviderName, Reader>> = {
  cloudru(row) {
    const { data } = cloudruRow.safeParse(row);
    if (!data) return undefined;
    const {
      prompt_tokens_cost: input,
      generated_tokens_cost: output,
      cache_read_tokens_cost: cachedInput,
    } = data.metadata;
    const price = input === undefined || output === undefined ? null : { input, output, cachedInput };
    return { name: data.id, price, foreign: data.metadata.provider !== "cloud.ru", reasons: data.reasoning };
  },
  yandex(row) {
    const uri = z.object({ id: z.string() }).safeParse(row).data?.id ?? "";
    const name = /^gpt:\/\/[^/]+\/([\w.-]{1,200})(?:\/latest)?$/.exec(uri)?.[1];
    return name ? { name, price: null, foreign: false, reasons: false } : undefined;
  },
  own(row, price) {
    const name = z.object({ id: modelName }).safeParse(row).data?.id;
    return name ? { name, price, foreign: false, reasons: false } : undefined;
  },
};
