// Small parts that several of the shops' pages show.

import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { Mode } from "../../../domain/shops.ts";
import type { Shop } from "../../api/shops/status.ts";
import { named, t } from "../texts.ts";
import { troubles, voiceWords, words } from "./words.ts";

export function Note({ children }: { children: ReactNode }) {
  return (
    <Stack className="shop-note prose" gap={6}>
      {children}
    </Stack>
  );
}

/** A shop works without chats and claims, whose own panel says what they lack. */
const troublesOf = (shop: Shop) => shop.troubles.filter((topic) => topic !== "chat_access" && topic !== "claim_access");

export const Troubles = ({ shop }: { shop: Shop }) =>
  troublesOf(shop).map((topic) => <Note key={topic}>{troubles[topic]}</Note>);

function stateOf(shop: Shop): keyof typeof words.states {
  if (!shop.connected) return "files";
  if (shop.paused) return "paused";
  if (troublesOf(shop).some((topic) => topic !== "drafts_only")) return "trouble";
  return shop.can_publish ? "working" : "draftsOnly";
}

export function State({ shop }: { shop: Shop }) {
  const state = stateOf(shop);
  return (
    <span className="shop-state status-dot" data-state={state}>
      {words.states[state]}
    </span>
  );
}

export function Findings({ findings }: { findings: { kind: string; quote: string }[] }) {
  const lines = new Set(findings.map(({ kind, quote }) => named(t.reasons, kind) + (quote && `: «${quote}»`)));
  return (
    <ul className="shop-list prose">
      {[...lines].map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

export const aboutMode = (mode: Mode) =>
  `${voiceWords.mode.about[mode].replace(/^./, (first) => first.toUpperCase())}.`;
