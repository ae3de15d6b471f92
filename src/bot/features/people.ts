import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { App } from "../../app/app.ts";
import { findMember, type Member, type Shop, shopsFor } from "../../app/people/access.ts";
import { countInvitations, INVITATION_HOURS, invite, JOINED, revokeInvitations } from "../../app/people/invitations.ts";
import { listMembers, mayChange, removeMember, setRole, toggleShop } from "../../app/people/members.ts";
import { ROLES } from "../../domain/people.ts";
import { defineButton, wholeNumber } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { refreshMenu } from "../menu.ts";
import type { Messages } from "../messages/index.ts";
import { keyboard, lines, MOST_BUTTONS, oneLine, type Screen, ticked } from "../screen.ts";
import { refuse, show } from "../taps.ts";

const owners = (name: string) => ({ name, permission: "manage" }) as const;
const PEOPLE = defineButton(owners("people"));
const INVITE_AS = defineButton(owners("inviteAs"), z.enum(ROLES));
/** A role, and a shop or 0 for all. */
const INVITE = defineButton(owners("invite"), z.enum(ROLES), wholeNumber);
const REVOKE = defineButton(owners("revoke"));
const MEMBER = defineButton(owners("member"), wholeNumber);
const ROLE = defineButton(owners("role"), wholeNumber, z.enum(ROLES));
const MEMBER_SHOP = defineButton(owners("memberShop"), wholeNumber, wholeNumber);
const REMOVE = defineButton(owners("remove"), wholeNumber, z.enum(["ask", "yes"]));

function seat(t: Messages, { role, shopIds }: Pick<Member, "role" | "shopIds">, shops: readonly Shop[]): string {
  const names = shopIds && shops.filter(({ id }) => shopIds.includes(id)).map(({ name }) => name);
  const where = names ? oneLine(names.join(", "), 100) || t.people.noShops : t.people.allShops;
  return `${t.people.roles[role]} · ${where}`;
}

/** A message with a new link, for its maker to forward. */
export async function invitationScreen(
  app: App,
  ctx: BotContext,
  to: Pick<Member, "workspaceId" | "role" | "shopIds">,
  about: string,
) {
  const link = `https://t.me/${ctx.me.username}?start=${await invite(app, ctx.member, to)}`;
  return {
    body: lines([FormattedString.b(about), ctx.t.people.link(INVITATION_HOURS), link], "\n\n"),
  } satisfies Screen;
}

/** An owner's colleagues: invitations, roles, shops and removal. */
export function peopleFeature(app: App, features: Features): void {
  const ownShops = (ctx: BotContext) => shopsFor(app.db, ctx.person.id, "manage");

  async function showPeople(ctx: BotContext): Promise<void> {
    const { t, member } = ctx;
    const [people, shops, unused] = await Promise.all([
      listMembers(app, member.workspaceId),
      ownShops(ctx),
      countInvitations(app, member.workspaceId),
    ]);
    const others = people.filter((other) => mayChange(member, other)).slice(0, MOST_BUTTONS);
    await show(ctx, {
      body: lines(
        [
          lines([
            FormattedString.b(t.people.title),
            ...people.map((one) => `• ${oneLine(one.name, 30)}: ${seat(t, one, shops)}`),
          ]),
          t.people.about,
        ],
        "\n\n",
      ),
      buttons: keyboard(
        ...others.map(({ id, name }) => [MEMBER.labelled(`👤 ${oneLine(name, 30)}`, id)]),
        ...(["manager", "analyst", "owner"] as const).map((role) => [INVITE_AS.labelled(t.people.invite[role], role)]),
        [unused > 0 && REVOKE.labelled(t.people.revoke(unused))],
      ),
    });
  }

  async function showMember(ctx: BotContext, id: number): Promise<void> {
    const { t } = ctx;
    const [member, shops] = await Promise.all([findMember(app.db, id), ownShops(ctx)]);
    if (!member) return showPeople(ctx);
    const { shopIds } = member;
    const asRole = (role: Member["role"]) =>
      ROLE.labelled(ticked(role === member.role, t.people.roles[role]), id, role);
    const shopRows = [
      [MEMBER_SHOP.labelled(ticked(shopIds === null, t.people.allShops), id, 0)],
      ...shops
        .slice(0, MOST_BUTTONS)
        .map((shop) => [MEMBER_SHOP.labelled(ticked(shopIds?.includes(shop.id) ?? true, shop.name), id, shop.id)]),
    ];
    await show(ctx, {
      body: lines([FormattedString.b(member.name), seat(t, member, shops)]),
      buttons: keyboard(
        [asRole("manager"), asRole("analyst")],
        [asRole("owner")],
        ...(member.role === "owner" ? [] : shopRows),
        [REMOVE.labelled(t.people.remove, id, "ask"), PEOPLE.labelled(t.buttons.back)],
      ),
    });
  }

  function onColleague<Args extends unknown[]>(
    handle: (ctx: BotContext, colleague: Member, ...args: Args) => Promise<void>,
  ) {
    return async (ctx: BotContext, id: number, ...args: Args) => {
      const colleague = await findMember(app.db, id);
      await (colleague && mayChange(ctx.member, colleague)
        ? handle(ctx, colleague, ...args)
        : refuse(ctx, ctx.t.people.notYours));
    };
  }

  async function makeLink(ctx: BotContext, role: Member["role"], shopId: number): Promise<void> {
    const shops = await ownShops(ctx);
    if (shopId !== 0 && !shops.some(({ id }) => id === shopId)) return refuse(ctx);
    const to = {
      workspaceId: ctx.member.workspaceId,
      role,
      shopIds: shopId === 0 || role === "owner" ? null : [shopId],
    };
    await show(ctx, await invitationScreen(app, ctx, to, seat(ctx.t, to, shops)));
  }

  features.command({ name: "people", permission: "manage", describe: (t) => t.commands.people }, showPeople);
  features.button(PEOPLE, showPeople);
  features.button(INVITE, makeLink);
  features.button(INVITE_AS, async (ctx, role) => {
    const { t } = ctx;
    const shops = await ownShops(ctx);
    if (role === "owner" || shops.length < 2) return makeLink(ctx, role, 0);
    await show(ctx, {
      body: t.people.whichShop,
      buttons: keyboard(
        [INVITE.labelled(t.people.allShops, role, 0)],
        ...shops.slice(0, MOST_BUTTONS).map(({ id, name }) => [INVITE.labelled(name, role, id)]),
        [PEOPLE.labelled(t.buttons.back)],
      ),
    });
  });
  features.button(REVOKE, async (ctx) => {
    await revokeInvitations(app, ctx.member.workspaceId);
    await showPeople(ctx);
  });

  features.button(
    MEMBER,
    onColleague((ctx, { id }) => showMember(ctx, id)),
  );
  features.button(
    ROLE,
    onColleague(async (ctx, colleague, role: Member["role"]) => {
      await setRole(app, colleague, role);
      await showMember(ctx, colleague.id);
      await refreshMenu(app, features, colleague.id);
    }),
  );
  features.button(
    MEMBER_SHOP,
    onColleague(async (ctx, colleague, shopId: number) => {
      await ((await toggleShop(app, ctx.member, colleague, shopId || null))
        ? showMember(ctx, colleague.id)
        : refuse(ctx));
    }),
  );
  features.button(
    REMOVE,
    onColleague(async (ctx, colleague, step: "ask" | "yes") => {
      const { t } = ctx;
      if (step === "ask") {
        const yes = { ...REMOVE.labelled(t.people.remove, colleague.id, "yes"), style: "danger" } as const;
        return show(ctx, {
          body: t.people.confirmRemoval(colleague.name),
          buttons: keyboard([yes], [MEMBER.labelled(t.buttons.back, colleague.id)]),
        });
      }
      await removeMember(app, colleague);
      await showPeople(ctx);
      await refreshMenu(app, features, colleague.id);
    }),
  );

  features.notice(JOINED, ({ t }, { name, role }) => ({ body: t.people.joined(name, t.people.roles[role]) }));
}
