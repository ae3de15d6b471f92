import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import { inviteOwner } from "../../app/access/invitations.ts";
import type { ListedWorkspace } from "../../app/access/manage-workspaces.ts";
import { LONGEST_WORKSPACE_NAME, listWorkspaces, openWorkspace } from "../../app/access/manage-workspaces.ts";
import type { Backend } from "../../app/app.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import type { Messages } from "../../wording/messages.ts";
import { defineButton, defineInput, wholeNumber } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { keyboard, lines, MOST_BUTTONS } from "../screen.ts";
import { ask, refuse, refuseTyped, say, show } from "../taps.ts";
import { invitationScreen } from "./people.ts";

const admins = (name: string) => ({ name, permission: "admin" }) as const;
const LIST = defineButton(admins("workspaces"));
const NEW = defineButton(admins("newWorkspace"));
const NAME = defineInput({ ...admins("workspaceName"), once: true }, z.object({}));
const WORKSPACE = defineButton(admins("workspace"), wholeNumber);
const INVITE_OWNER = defineButton(admins("inviteOwner"), wholeNumber);

export const titleOf = (t: Messages, { name, isDefault }: ListedWorkspace) => (isDefault ? t.workspaces.yours : name);

/** How an admin lets another business in. */
export function workspacesFeature(app: Backend, features: Features): void {
  async function showList(ctx: BotContext): Promise<void> {
    const { t } = ctx;
    const newest = (await listWorkspaces(app, ctx.actor)).slice(-MOST_BUTTONS);
    const rows = newest.map((workspace) => [WORKSPACE.labelled(titleOf(t, workspace), workspace.id)]);
    await show(ctx, { body: t.workspaces.about, buttons: keyboard(...rows, [NEW.labelled(t.workspaces.open)]) });
  }

  async function offerOwnersLink(ctx: BotContext, workspaceId: number): Promise<void> {
    const [workspace] = await listWorkspaces(app, ctx.actor, workspaceId);
    if (!workspace) return refuse(ctx, ctx.t.refusals.stale_button);
    const about = `${titleOf(ctx.t, workspace)} · ${ctx.t.people.roles.owner}`;
    await say(ctx, await invitationScreen(app, ctx, await inviteOwner(app, ctx.actor, workspaceId), about));
  }

  features.command({ name: "workspaces", permission: "admin", describe: (t) => t.commands.workspaces }, showList);
  features.button(LIST, showList);
  features.button(INVITE_OWNER, offerOwnersLink);

  features.button(WORKSPACE, async (ctx, id) => {
    const { t } = ctx;
    const [workspace] = await listWorkspaces(app, ctx.actor, id);
    if (!workspace) return refuse(ctx, t.refusals.stale_button);
    await show(ctx, {
      body: lines([FormattedString.b(titleOf(t, workspace)), t.workspaces.size(workspace.shops, workspace.people)]),
      buttons: keyboard([INVITE_OWNER.labelled(t.people.invite.owner, id)], [LIST.labelled(t.buttons.back)]),
    });
  });

  features.button(NEW, (ctx) =>
    ask(app, ctx, NAME, {}, { text: ctx.t.workspaces.askName, hint: ctx.t.workspaces.nameHint }),
  );
  features.input(NAME, async (ctx, text) => {
    if (text === "" || text.length > LONGEST_WORKSPACE_NAME) {
      return refuseTyped(ctx, { refused: "length", min: 1, max: LONGEST_WORKSPACE_NAME });
    }
    return offerOwnersLink(ctx, await openWorkspace(app, ctx.actor, oneLine(text, LONGEST_WORKSPACE_NAME)));
  });
}
