import type { Fault } from "../marketplaces/faults.ts";
import type { Item } from "../marketplaces/items.ts";
import type { SandboxShop } from "../marketplaces/shop.ts";

const always = (on: "any" | "write", fault: Fault) => (shop: SandboxShop) =>
  shop.fail({ on, fault, times: Number.POSITIVE_INFINITY });

/** What a visitor can make a marketplace do, by the label that the page shows. */
export const TROUBLES: Record<string, (shop: SandboxShop) => void> = {
  "Works normally": () => {},
  "Is down": always("any", "error_before"),
  "Throttles every call": always("any", "throttle"),
  "Takes a reply, then drops the connection": always("write", "disconnect_after"),
  "Takes a reply, then answers 5xx": always("write", "error_after"),
  "Reports success and saves nothing": always("write", "false_success"),
  "Refuses replies": always("write", "refuse"),
  "Hides new replies from reads": (shop) => Object.assign(shop, { readLagMs: Number.POSITIVE_INFINITY }),
  "Holds replies for moderation": (shop) => Object.assign(shop, { moderation: "manual" }),
};

export function switchTrouble(shop: SandboxShop, trouble: (shop: SandboxShop) => void): void {
  shop.clearFaults();
  shop.readLagMs = 0;
  shop.moderation = "instant";
  trouble(shop);
}

/** What can happen to an item behind the bot's back, as things stand. */
export function eventsFor(shop: SandboxShop, { id, text, replies }: Item): Record<string, () => void> {
  const status = replies.at(-1)?.status;
  if (status === "moderation") {
    return {
      "Pass moderation": () => shop.moderate(id, "published"),
      "Reject the reply": () => shop.moderate(id, "rejected"),
    };
  }
  if (status) return {};
  return {
    "Buyer edits": () => shop.editItem(id, { text: `${text} Дополню позже.`.trim() }),
    "Buyer deletes": () => shop.deleteItem(id),
    "Answer in the cabinet": () => shop.answerInCabinet(id, "Здравствуйте! Спасибо, что написали."),
  };
}
