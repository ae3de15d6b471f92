// Small parts that several of the shops' pages show.

import { Radio, Stack } from "@mantine/core";
import { type ReactNode, useId } from "react";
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

export const Troubles = ({ shop }: { shop: Shop }) =>
  shop.troubles.map((topic) => <Note key={topic}>{troubles[topic]}</Note>);

function stateOf(shop: Shop): keyof typeof words.states {
  if (!shop.connected) return "files";
  if (shop.paused) return "paused";
  if (shop.troubles.some((topic) => topic !== "drafts_only")) return "trouble";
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

interface ChoicesProps<Value> {
  label: string;
  options: { value: Value; title: string; about?: string; mark?: string }[];
  /** Short options can stand side by side. */
  across?: boolean;
  value: Value | undefined;
  onChange(value: NoInfer<Value>): void;
}

/** Radio buttons, each in a box that can be pressed anywhere. */
export function Choices<Value extends string>({ label, options, across, value, onChange }: ChoicesProps<Value>) {
  const name = useId();
  return (
    <div className="shop-choices" data-across={across} role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value} htmlFor={`${name}-${option.value}`}>
          <Radio
            id={`${name}-${option.value}`}
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          <span>
            <b>{option.title}</b> {option.mark && <span className="kind">{option.mark}</span>}
            {option.about && <span className="shop-about">{option.about}</span>}
          </span>
        </label>
      ))}
    </div>
  );
}
