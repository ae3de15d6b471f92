import type { webPeople as ru } from "../ru/web-people.ts";

export const webPeople: typeof ru = {
  role: "Role",
  shops: "Shops",
  you: "you",
  decidesClaims: "Decides return claims",
  aboutClaims: "May refund a buyer, or refuse. Without this right they only see claims.",
  invite: "Invite",
  aboutInvitation: "No Telegram is needed: the person opens the link and chooses a password.",
  chooseShop: "Choose a shop",
  makeLink: "Get a link",
  link: "Invitation link",
  copy: "Copy",
  copied: "Copied",
  onlyLocal: "This link opens only on this machine. For others to sign in, an admin needs to set WEB_URL.",
  confirmRemoval: (name) =>
    `Remove ${name}? Their sessions and tokens end at once. Their name stays in the replies’ history.`,
  sellers: "Other sellers",
  sellerName: "The seller’s name",
  inviteSeller: "Invite a seller",
};
