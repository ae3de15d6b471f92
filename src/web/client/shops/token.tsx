// Where to get a token, its field, and what it allows.

import { Text, TextInput, type TextInputProps } from "@mantine/core";
import type { MarketplaceName } from "../../../domain/marketplace.ts";
import type { ShopAccess } from "../../api/shops/token.ts";
import { Note } from "./parts.tsx";
import { tokens, words } from "./words.ts";

const MARKS = { yes: "✓", no: "✕", unknown: "?" };

export function Directions({ marketplace }: { marketplace: MarketplaceName }) {
  const [steps = "", note] = tokens.where[marketplace].split("\n\n");
  return (
    <>
      <ol className="shop-list">
        {steps.split("\n").map((step) => (
          <li key={step}>{step.replace(/^\d\. /, "")}</li>
        ))}
      </ol>
      {note && (
        <Text size="sm" c="dimmed">
          {note}
        </Text>
      )}
    </>
  );
}

/** Hidden by its style, since a browser would take a password field for the person's own password. */
export function TokenField(props: TextInputProps) {
  return (
    <TextInput
      name="token"
      label={words.connect.token}
      classNames={{ input: "shop-secret" }}
      {...{ autoComplete: "off", autoCapitalize: "off", spellCheck: false, withAsterisk: false, required: true }}
      {...props}
    />
  );
}

export function Rights({ access }: { access: ShopAccess }) {
  return (
    <>
      <ul className="shop-rights">
        {access.rights.map(({ label, granted }) => (
          <li key={label} data-granted={granted}>
            <span role="img" aria-label={words.connect.granted[granted]}>
              {MARKS[granted]}
            </span>
            {label}
          </li>
        ))}
      </ul>
      <p className="quiet">{access.expiry}</p>
      {access.warnings.length > 0 && <Note>{access.warnings.join("\n")}</Note>}
    </>
  );
}
