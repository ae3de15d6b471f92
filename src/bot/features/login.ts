import { FormattedString } from "@grammyjs/parse-mode";
import { createSignInLink, LINK_MINUTES } from "../../app/access/sign-in-links.ts";
import type { Backend } from "../../app/app.ts";
import type { Features } from "../features.ts";
import { lines } from "../screen.ts";
import { say } from "../taps.ts";

export function loginFeature(app: Backend, features: Features): void {
  features.command({ name: "login", permission: "see", describe: (t) => t.web.bot.command }, async (ctx) => {
    const words = ctx.t.web.bot;
    const link = await createSignInLink(app, ctx.actor);
    if (!link) return void (await say(ctx, { body: words.notServed }));
    const onlyLocal = new URL(link).hostname === "localhost" && words.onlyLocal;
    await say(ctx, { body: lines([words.link(LINK_MINUTES), FormattedString.code(link), onlyLocal], "\n\n") });
  });
}
