import { type Context, GrammyError } from "grammy";
import { tokenIn } from "../domain/tokens.ts";

const TRIES = 2;

export function tokenInMessage({ message }: Context) {
  return tokenIn(message?.text ?? message?.caption ?? "");
}

/** Deletes the update's message, and says whether it is gone. */
export async function deleteSecret(ctx: Context): Promise<boolean> {
  for (let tries = 0; tries < TRIES; tries++) {
    try {
      return await ctx.deleteMessage();
    } catch (error) {
      if (error instanceof GrammyError && error.error_code < 429) return error.description.includes("delete not found");
    }
  }
  return false;
}
