import { unlessForbidden } from "../../../app/access/actor.ts";
import type { Backend } from "../../../app/app.ts";
import { giveCredentials, takesToken } from "../../../app/onboarding/setup/choices.ts";
import { type Setup, setupFor, unfinishedSetups } from "../../../app/onboarding/setup/setups.ts";
import { PROFILES } from "../../../domain/marketplace.ts";
import { may } from "../../../domain/people.ts";
import { clientIdIn, pastedToken } from "../../../domain/tokens.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { deleteSecret, tokenInMessage } from "../../secrets.ts";
import { findInputRequest } from "../../store/input-requests.ts";
import { ask } from "../../taps.ts";
import { TOKEN } from "./buttons.ts";

/** No export of reviews is a text file this small, and a saved token is. */
const LARGEST_TOKEN_FILE = 4096;

const lacksClientId = ({ marketplace, clientId }: Setup) => PROFILES[marketplace].token.needsClientId && !clientId;

/** Asks for the part that a setup lacks. `note` comes first. */
export function askForToken(app: Backend, ctx: BotContext, setup: Setup, note?: string): Promise<void> {
  const { tokens } = ctx.t;
  const forId = lacksClientId(setup);
  const text = [note, forId ? tokens.askClientId : tokens.askToken].filter(Boolean).join("\n");
  return ask(app, ctx, TOKEN, { setupId: setup.id }, { text, hint: forId ? "Client-Id" : tokens.hint });
}

/** Keeps tokens out of the chat: those that were asked for, right or wrong, and those that were not. */
export function tokenEntry(app: Backend, features: Features): void {
  const fate = async (ctx: BotContext, deleting: Promise<boolean>) =>
    (await deleting) ? ctx.t.tokens.deleted : ctx.t.tokens.notDeleted;

  async function store(ctx: BotContext, setup: Setup, given: Parameters<typeof giveCredentials>[3]) {
    const moved = await giveCredentials(app, ctx.actor, setup.id, given);
    if (moved && "minutesToWait" in moved) return ctx.t.tokens.tooOften(moved.minutesToWait);
    return moved?.step === "token" ? moved : moved ? ctx.t.setup.working.checking : ctx.t.tokens.pasteAgain;
  }

  /** What to answer to a text that was meant as a token, or else the setup that still lacks a part. */
  async function take(ctx: BotContext, setup: Setup | undefined, text: string): Promise<string | Setup> {
    const { tokens } = ctx.t;
    if (!setup || !takesToken(setup)) return may(ctx.member, "manage") ? tokens.unasked : tokens.unaskedOfOthers;
    const { credentials, otherMarketplace } = pastedToken(text, setup.marketplace);
    if (otherMarketplace) {
      return tokens.otherMarketplace(ctx.t.marketplaces[otherMarketplace], ctx.t.marketplaces[setup.marketplace]);
    }
    if (credentials) return store(ctx, setup, credentials);
    return lacksClientId(setup) ? tokens.notClientId : tokens.notToken;
  }

  function answer(ctx: BotContext, outcome: string | Setup, note?: string) {
    if (typeof outcome !== "string") return askForToken(app, ctx, outcome, note);
    return ctx.reply([note, outcome].filter(Boolean).join("\n"));
  }

  /** Undefined once the setup has its token, or is gone. */
  async function awaiting(ctx: BotContext, { setupId }: { setupId: number }): Promise<Setup | undefined> {
    const setup = await setupFor(app, ctx.actor, setupId).catch(unlessForbidden);
    return setup && takesToken(setup) ? setup : undefined;
  }

  async function askedFor(ctx: BotContext): Promise<Setup | undefined> {
    const request = await findInputRequest(
      app,
      ctx.privateChatId,
      ctx.member.id,
      ctx.message?.reply_to_message?.message_id,
    );
    return request?.purpose === TOKEN.name ? awaiting(ctx, TOKEN.subject.parse(request.subject)) : undefined;
  }

  features.first.on("message", async (ctx, next) => {
    const { document, text, caption } = ctx.message;
    const inPrivate = ctx.chat.type === "private";
    const found = tokenInMessage(ctx);
    const small = /\.txt$/i.test(document?.file_name ?? "") && (document?.file_size ?? 0) <= LARGEST_TOKEN_FILE;
    if (!found && !(small && inPrivate && (await askedFor(ctx)))) return next();

    const deleting = deleteSecret(ctx);
    if (!inPrivate) return answer(ctx, ctx.t.tokens.inGroup, await fate(ctx, deleting));
    // Fetching a token may take longer than an input request lasts.
    const setup =
      (await askedFor(ctx)) ??
      (await unfinishedSetups(app, ctx.actor).catch(unlessForbidden))?.findLast(
        ({ step, marketplace }) => step === "token" && marketplace === found?.marketplace,
      );
    const outcome = await take(ctx, setup, text ?? caption ?? "");
    return answer(ctx, outcome, await fate(ctx, deleting));
  });

  // The question stays open until a token is accepted, so that a second try is deleted too, whatever it looks like.
  features.input(
    TOKEN,
    async (ctx, text, { setupId }) => {
      const clientId = clientIdIn(text);
      const setup = await setupFor(app, ctx.actor, setupId);
      if (clientId && setup && PROFILES[setup.marketplace].token.needsClientId && takesToken(setup)) {
        await answer(ctx, await store(ctx, setup, { clientId }));
      } else {
        const deleting = deleteSecret(ctx);
        const outcome = await take(ctx, setup, text);
        await answer(ctx, outcome, await fate(ctx, deleting));
      }
      return setup && "again";
    },
    async (ctx, subject) => (await awaiting(ctx, subject)) !== undefined,
  );
}
