import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { Actor } from "../../app/access/actor.ts";
import { INVITATION_HOURS, invite, revokeInvitations, unusedInvitations } from "../../app/access/invitations.ts";
import { listMembers } from "../../app/access/members.ts";
import {
  MEMBERSHIP_CHANGED,
  type Membership,
  type MembershipAct,
  type MembershipOutcome,
  mayChange,
  removeMember,
  seenMembership,
  setDecidesClaims,
  setRole,
  toggleShop,
} from "../../app/access/memberships.ts";
import type { Member, Shop } from "../../app/access/rights.ts";
import { JOINED } from "../../app/access/sign-in.ts";
import { publicAddress } from "../../app/access/sign-in-links.ts";
import type { Backend } from "../../app/app.ts";
import { ownShops } from "../../app/shops/find-shop.ts";
import { ROLES } from "../../domain/people.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import type { Messages } from "../../wording/messages.ts";
import { defineButton, seenPart, wholeNumber } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { refreshMenu } from "../menu.ts";
import { keyboard, lines, MOST_BUTTONS, type Screen, ticked } from "../screen.ts";
import { privateChatOf } from "../store/chats.ts";
import { forgetLostDraftCards } from "../store/draft-cards.ts";
import { refuse, show, warnIfOutdated } from "../taps.ts";

const owners = (name: string) => ({ name, permission: "manage" }) as const;
const PEOPLE = defineButton(owners("people"));
const INVITE_AS = defineButton(owners("inviteAs"), z.enum(ROLES));
/** A role, and a shop or 0 for all, later ones included. */
const INVITE = defineButton(owners("invite"), z.enum(ROLES), wholeNumber);
const REVOKE = defineButton(owners("revoke"), seenPart);
const MEMBER = defineButton(owners("member"), wholeNumber);
const ROLE = defineButton(owners("role"), wholeNumber, seenPart, z.enum(ROLES));
const MEMBER_SHOP = defineButton(owners("memberShop"), wholeNumber, seenPart, wholeNumber);
const MEMBER_CLAIMS = defineButton(owners("memberClaims"), wholeNumber, seenPart, z.enum(["on", "off"]));
const REMOVE = defineButton(owners("remove"), wholeNumber, seenPart, z.enum(["ask", "yes"]));

function membershipText(
  t: Messages,
  { role, shopIds, decidesClaims }: Membership & Partial<Member>,
  shops: readonly Shop[],
): string {
  const names = shopIds && shops.filter(({ id }) => shopIds.includes(id)).map(({ name }) => name);
  const where = names ? oneLine(names.join(", "), 100) || t.people.noShops : t.people.allShops;
  return `${t.people.roles[role]} · ${where}${decidesClaims ? ` · ${t.caseCard.right.has}` : ""}`;
}

/** A message with a new link, for its maker to forward. */
export async function invitationScreen(app: Backend, ctx: BotContext, code: string, about: string): Promise<Screen> {
  const url = await publicAddress(app, ctx.actor);
  const link = `https://t.me/${ctx.me.username}?start=${code}`;
  const inBrowser = url && `${ctx.t.people.orInBrowser}\n${url}/join#${code}`;
  return { body: lines([FormattedString.b(about), ctx.t.people.link(INVITATION_HOURS), link, inBrowser], "\n\n") };
}

/** An owner's colleagues: invitations, roles, shops and removal. */
export function peopleFeature(app: Backend, features: Features): void {
  const shopsOf = (ctx: BotContext) => ownShops(app, ctx.actor, "manage");
  const colleagueOf = async (ctx: BotContext, id: number) =>
    (await listMembers(app, ctx.actor)).find((one) => one.id === id);

  async function showPeople(ctx: BotContext): Promise<void> {
    const { t, member } = ctx;
    const [people, shops, unused] = await Promise.all([
      listMembers(app, ctx.actor),
      shopsOf(ctx),
      unusedInvitations(app, ctx.actor),
    ]);
    const others = people.filter((other) => mayChange(member, other)).slice(0, MOST_BUTTONS);
    await show(ctx, {
      body: lines(
        [
          lines([
            FormattedString.b(t.people.title),
            ...people.map((one) => `• ${oneLine(one.name, 30)}: ${membershipText(t, one, shops)}`),
          ]),
          t.people.about,
        ],
        "\n\n",
      ),
      buttons: keyboard(
        ...others.map(({ id, name }) => [MEMBER.labelled(`👤 ${oneLine(name, 30)}`, id)]),
        ...(["manager", "analyst", "owner"] as const).map((role) => [INVITE_AS.labelled(t.people.invite[role], role)]),
        [unused.ids.length > 0 && REVOKE.labelled(t.people.revoke(unused.ids.length), unused.seen)],
      ),
    });
  }

  async function showMember(ctx: BotContext, id: number): Promise<void> {
    const { t } = ctx;
    const [member, shops] = await Promise.all([colleagueOf(ctx, id), shopsOf(ctx)]);
    if (!member) return showPeople(ctx);
    const { shopIds, decidesClaims } = member;
    const { right } = t.caseCard;
    const isManager = member.role === "manager";
    const seen = seenMembership(member);
    const asRole = (role: Member["role"]) =>
      ROLE.labelled(ticked(role === member.role, t.people.roles[role]), id, seen, role);
    const shopRows = [
      [MEMBER_SHOP.labelled(ticked(shopIds === null, t.people.allShops), id, seen, 0)],
      ...shops
        .slice(0, MOST_BUTTONS)
        .map((shop) => [
          MEMBER_SHOP.labelled(ticked(shopIds?.includes(shop.id) ?? true, shop.name), id, seen, shop.id),
        ]),
    ];
    await show(ctx, {
      body: lines([FormattedString.b(member.name), membershipText(t, member, shops), isManager && `\n${right.about}`]),
      buttons: keyboard(
        [asRole("manager"), asRole("analyst")],
        [asRole("owner")],
        ...(member.role === "owner" ? [] : shopRows),
        [
          isManager &&
            MEMBER_CLAIMS.labelled(ticked(decidesClaims, right.toggle), id, seen, decidesClaims ? "off" : "on"),
        ],
        [REMOVE.labelled(t.people.remove, id, seen, "ask"), PEOPLE.labelled(t.buttons.back)],
      ),
    });
  }

  async function withColleague(ctx: BotContext, id: number, use: (colleague: Member) => Promise<void>) {
    const colleague = await colleagueOf(ctx, id);
    await (colleague && mayChange(ctx.member, colleague) ? use(colleague) : refuse(ctx, ctx.t.people.notYours));
  }

  function changing<Args extends unknown[]>(
    change: (app: Backend, by: Actor, act: MembershipAct, ...args: Args) => Promise<MembershipOutcome>,
  ) {
    return async (ctx: BotContext, personId: number, seen: string, ...args: Args) => {
      // Read first, since a removal takes the account with it.
      const chatId = await privateChatOf(app, personId);
      const outcome = await change(app, ctx.actor, { personId, seen }, ...args);
      if (outcome === "not_yours") return refuse(ctx, ctx.t.people.notYours);

      await warnIfOutdated(ctx, outcome);
      await showMember(ctx, personId);
      if (chatId !== undefined) await refreshMenu(app, features, chatId);
    };
  }

  async function offerLink(ctx: BotContext, role: Member["role"], chosen?: number | "later"): Promise<void> {
    const { t } = ctx;
    const [invited, shops] = await Promise.all([invite(app, ctx.actor, role, chosen), shopsOf(ctx)]);
    if (invited !== "choose")
      return show(ctx, await invitationScreen(app, ctx, invited.code, membershipText(t, invited, shops)));
    await show(ctx, {
      body: t.people.whichShop,
      buttons: keyboard(
        ...shops.slice(0, MOST_BUTTONS).map(({ id, name }) => [INVITE.labelled(name, role, id)]),
        [INVITE.labelled(t.people.allShops, role, 0)],
        [PEOPLE.labelled(t.buttons.back)],
      ),
    });
  }

  features.command({ name: "people", permission: "manage", describe: (t) => t.commands.people }, showPeople);
  features.button(PEOPLE, showPeople);
  features.button(INVITE_AS, (ctx, role) => offerLink(ctx, role));
  features.button(INVITE, (ctx, role, shopId) => offerLink(ctx, role, shopId || "later"));
  features.button(REVOKE, async (ctx, seen) => {
    await warnIfOutdated(ctx, await revokeInvitations(app, ctx.actor, seen));
    await showPeople(ctx);
  });

  features.button(MEMBER, (ctx, id) => withColleague(ctx, id, () => showMember(ctx, id)));
  features.button(ROLE, changing(setRole));
  features.button(MEMBER_SHOP, (ctx, id, seen, shopId) => changing(toggleShop)(ctx, id, seen, shopId || null));
  features.button(MEMBER_CLAIMS, (ctx, id, seen, turn) => changing(setDecidesClaims)(ctx, id, seen, turn === "on"));
  features.button(REMOVE, (ctx, id, seen, step) => {
    if (step === "yes") return changing(removeMember)(ctx, id, seen);
    const { t } = ctx;
    const yes = { ...REMOVE.labelled(t.people.remove, id, seen, "yes"), style: "danger" } as const;
    const buttons = keyboard([yes], [MEMBER.labelled(t.buttons.back, id)]);
    return withColleague(ctx, id, ({ name }) => show(ctx, { body: t.people.confirmRemoval(name), buttons }));
  });

  features.notice(JOINED, ({ t }, { name, role }) => ({ body: t.people.joined(name, t.people.roles[role]) }));
  features.notice(MEMBERSHIP_CHANGED, async ({ t, member, actor }, { by }) => {
    const chatId = await privateChatOf(app, member.id);
    // The change may have been made in the browser.
    if (chatId !== undefined)
      await Promise.all([forgetLostDraftCards(app, chatId), refreshMenu(app, features, chatId)]);
    return { body: t.people.membershipChanged(by, membershipText(t, member, await ownShops(app, actor))) };
  });
}
