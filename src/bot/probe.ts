import { Api, GrammyError, HttpError } from "grammy";
import { z } from "zod";
import { clientOptions, type TelegramSettings } from "./connection.ts";

const webhookSchema = z.object({
  url: z.string().default(""),
  pending_update_count: z.int(),
  last_error_date: z.int().optional(),
  last_error_message: z.string().optional(),
});
export type WebhookState = z.infer<typeof webhookSchema>;

type TelegramProbe =
  | { outcome: "answered"; username: string; webhook: WebhookState }
  | { outcome: "refused"; status: number }
  | { outcome: "unreachable"; code?: string };

const networkError = z.object({ code: z.string().regex(/^\w+$/) });

/** Asks who the bot is and where its updates go. It takes no update, so a running bot is not disturbed. */
export async function probeTelegram(settings: TelegramSettings): Promise<TelegramProbe> {
  const api = new Api(settings.token, clientOptions(settings));
  try {
    const { username } = await api.getMe();
    return { outcome: "answered", username, webhook: webhookSchema.parse(await api.getWebhookInfo()) };
  } catch (error) {
    if (error instanceof GrammyError) return { outcome: "refused", status: error.error_code };
    // The message of the error inside holds the token.
    if (error instanceof HttpError) return { outcome: "unreachable", ...networkError.safeParse(error.error).data };
    throw error;
  }
}
