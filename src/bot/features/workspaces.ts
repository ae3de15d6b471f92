import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import {
  type ListedWorkspace,
  LONGEST_WORKSPACE_NAME,
  listWorkspaces,
  openWorkspace,
} from "../../app/access/workspaces.ts";
import type { App } from "../../app/app.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import type { Messages } from "../../wording/messages.ts";
import { defineButton, defineQuestion, wholeNumber } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { keyboard, lines, MOST_BUTTONS } from "../screen.ts";
import { ask, refuse, refuseTyped, say, show } from "../taps.ts";
import { invitationScreen } from "./people.ts";

const admins = (name: string) => ({ name, permission: "admin" }) as const;
const LIST = defineButton(admins("workspaces"));
const NEW = defineButton(admins("newWorkspace"));
const NAME = defineQuestion({ ...admins("workspaceName"), once: true }, z.object({}));
const WORKSPACE = defineButton(admins("workspace"), wholeNumber);
const INVITE_OWNER = defineButton(admins("inviteOwner"), wholeNumber);

export const titleOf = (t: Messages, { name, isDefault }: ListedWorkspace) => (isDefault ? t.workspaces.yours : name);

/** How an admin lets another business in. */
export function workspacesFeature(app: App, features: Features): void {
  async function showList(ctx: BotContext): Promise<void> {
    const { t } = ctx;
    const newest = (await listWorkspaces(app)).slice(-MOST_BUTTONS);
    const rows = newest.map((workspace) => [WORKSPACE.labelled(titleOf(t, workspace), workspace.id)]);
    await show(ctx, { body: t.workspaces.about, buttons: keyboard(...rows, [NEW.labelled(t.workspaces.open)]) });
  }

  async function inviteOwner(ctx: BotContext, workspaceId: number): Promise<void> {
    const [workspace] = await listWorkspaces(app, workspaceId);
    if (!workspace) return refuse(ctx, ctx.t.refusals.stale_button);
    const about = `${titleOf(ctx.t, workspace)} · ${ctx.t.people.roles.owner}`;
    await say(ctx, await invitationScreen(app, ctx, { workspaceId, role: "owner", shopIds: null }, about));
  }

  features.command({ name: "workspaces", permission: "admin", describe: (t) => t.commands.workspaces }, showList);
  features.button(LIST, showList);
  features.button(INVITE_OWNER, inviteOwner);

  features.button(WORKSPACE, async (ctx, id) => {
    const { t } = ctx;
    const [workspace] = await listWorkspaces(app, id);
    if (!workspace) return refuse(ctx, t.refusals.stale_button);
    await show(ctx, {
      body: lines([FormattedString.b(titleOf(t, workspace)), t.workspaces.size(workspace.shops, workspace.people)]),
      buttons: keyboard([INVITE_OWNER.labelled(t.people.invite.owner, id)], [LIST.labelled(t.buttons.back)]),
    });
  });

  features.button(NEW, (ctx) =>
    ask(app, ctx, NAME, {}, { text: ctx.t.workspaces.askName, hint: ctx.t.workspaces.nameHint }),
  );
  features.question(NAME, async (ctx, text) => {
    if (text === "" || text.length > LONGEST_WORKSPACE_NAME) {
      return refuseTyped(ctx, { refused: "length", min: 1, max: LONGEST_WORKSPACE_NAME });
    }
    return inviteOwner(ctx, await openWorkspace(app, oneLine(text, LONGEST_WORKSPACE_NAME)));
  });
}
