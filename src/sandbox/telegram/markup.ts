import { z } from "zod";

const ACTIONS = ["callback_data", "url", "copy_text", "disabled"] as const;

const button = z
  .object({
    text: z.string().min(1),
    style: z.enum(["success", "danger", "primary"], "invalid button style").optional(),
    callback_data: z
      .string()
      .refine((data) => data !== "" && Buffer.byteLength(data) <= 64, "BUTTON_DATA_INVALID")
      .optional(),
    url: z.url({ protocol: /^(https?|tg)$/, error: "BUTTON_URL_INVALID" }).optional(),
    copy_text: z.object({ text: z.string().min(1).max(256) }).optional(),
    disabled: z.object({}).optional(),
  })
  .refine(
    (candidate) => ACTIONS.filter((action) => candidate[action] !== undefined).length === 1,
    "an inline button needs exactly one action",
  );

export type Keyboard = z.output<typeof button>[][];

// Telegram doesn't publish the size of a keyboard; these are the commonly reported limits.
const keyboard = z
  .array(z.array(button).max(8))
  .refine((rows) => rows.flat().length <= 100, "reply markup is too long")
  .transform((rows) => rows.filter((row) => row.length > 0));

/** An edit takes only an inline keyboard. */
export const editMarkup = z.object({ inline_keyboard: keyboard });

export const sendMarkup = z
  .object({
    inline_keyboard: keyboard.optional(),
    force_reply: z.boolean().optional(),
    input_field_placeholder: z.string().min(1).max(64).optional(),
  })
  .refine(
    (markup) => markup.inline_keyboard || markup.force_reply,
    "only inline keyboards and ForceReply are emulated",
  );
