import type { people as ru } from "../ru/people.ts";

export const people: typeof ru = {
  people: {
    title: "People",
    about:
      "A manager approves replies in their shops. An analyst sees figures and reports. " +
      "An owner can do everything: change settings and people, and delete shops.",
    roles: { owner: "Owner", manager: "Manager", analyst: "Analyst" },
    invite: { owner: "Invite an owner", manager: "Invite a manager", analyst: "Invite an analyst" },
    allShops: "All shops, later ones too",
    noShops: "no shops",
    whichShop: "To which shop? You can add others once they have joined.",
    link: (hours) => `Forward this link to one person. It works once, within ${hours} hours.`,
    orInBrowser: "Or the same link for a browser, with no Telegram:",
    revoke: (count) => `Revoke unused links · ${count}`,
    remove: "Remove",
    confirmRemoval: (name) =>
      `Remove ${name}? Their access ends at once and I will tell them so. Their name stays in the replies' history. ` +
      "Take them out of your Telegram groups yourself.",
    notYours: "That is not one of the people whom you can change.",
    joined: (name, role) => `👋 Somebody has joined by invitation: ${name} · ${role}`,
    membershipChanged: (by, membership) =>
      `🔑 Your access has changed · ${by}\nNow: ${membership}\nWhat you can do: /help`,
    removed: (by) =>
      `🔒 Your access to this bot has ended${by ? ` · ${by}` : ""}\nNothing more will come, and the buttons above no longer work. To come back, ask an owner for a new link.`,
    deadLink: "This link has been used or revoked, or has expired. Ask for a new one.",
    alreadyIn:
      "You already have access, and a Telegram account works with one seller only. The link is not spent. Commands: /help",
  },
  workspaces: {
    about: "Each seller has a workspace of their own: shops, people and data. You don't see other sellers' reviews.",
    yours: "Your workspace",
    open: "➕ Invite a seller",
    size: (shops, people) => `Shops: ${shops} · people: ${people}`,
    askName: "What is this seller called? I will give you a link for its owner. To cancel: /cancel",
    nameHint: "Name",
  },
};
