import { z } from "zod";
import { listMembers } from "../../app/access/members.ts";
import type { Backend } from "../../app/app.ts";
import { PAUSE_CHANGED, pause, pauseView, resume } from "../../app/replies/publishing/pause.ts";
import { RESTORED } from "../../app/replies/publishing/restored-access.ts";
import { ownShops } from "../../app/shops/find-shop.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { dayAndTime } from "../../wording/dates.ts";
import { defineButton, seenPart } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { keyboard, lines } from "../screen.ts";
import { refuse, show, warnIfOutdated } from "../taps.ts";

const RESUME = defineButton(
  { name: "resume", permission: "decide", where: "anywhere" },
  z.enum(["send", "recall"]),
  seenPart,
);

/** Two of these and the words around them fit one message. */
const LONGEST_LIST = 1600;

/** The brake: stops all publishing in a person's shops. */
export function pauseFeature(app: Backend, features: Features): void {
  async function showPause(ctx: BotContext): Promise<void> {
    const { pause: t } = ctx.t;
    const { shops, mayResume, ready, seen } = await pauseView(app, ctx.actor);
    if (shops.length === 0) return show(ctx, { body: t.notPaused });
    // A group's members may not be meant to learn of the person's other shops.
    const names = ctx.chat?.type === "private" && oneLine(shops.join(", "), 1000);
    return show(ctx, {
      body: lines([t.paused, names, mayResume ? t.ready(ready) : t.notYours]),
      buttons: keyboard(
        [mayResume && RESUME.labelled(t.resume, "send", seen)],
        [mayResume && ready > 0 && RESUME.labelled(t.recall, "recall", seen)],
      ),
    });
  }

  const anywhere = { permission: "decide", where: "anywhere" } as const;
  features.command({ name: "pause", ...anywhere, describe: (t) => t.commands.pause }, async (ctx) => {
    await pause(app, ctx.actor);
    await showPause(ctx);
  });
  features.command({ name: "resume", ...anywhere, describe: (t) => t.commands.resume }, showPause);

  features.button(RESUME, async (ctx, choice, seen) => {
    const { pause: t } = ctx.t;
    const outcome = await resume(app, ctx.actor, choice === "recall", seen);
    if (outcome === "nothing_theirs") return refuse(ctx, t.nothingToResume);
    await warnIfOutdated(ctx, outcome);
    await (outcome === "resumed" ? show(ctx, { body: choice === "recall" ? t.recalled : t.resumed }) : showPause(ctx));
  });

  features.notice(RESTORED, async ({ t, actor, member }, { takenAt }) => {
    const people = (await listMembers(app, actor)).map(({ name, role }) => `${name} (${t.people.roles[role]})`);
    const shops = (await ownShops(app, actor)).map(({ name, mode }) => `${name} (${t.voice.mode.names[mode]})`);
    const listed = (names: string[]) => oneLine(names.join(", "), LONGEST_LIST) || "—";
    return { body: t.pause.restored(dayAndTime(new Date(takenAt), member.timeZone), listed(people), listed(shops)) };
  });

  features.notice(PAUSE_CHANGED, ({ t }, { by, shop, paused }) => ({
    body: (paused ? t.pause.pausedBy : t.pause.resumedBy)(by, shop),
  }));
}
