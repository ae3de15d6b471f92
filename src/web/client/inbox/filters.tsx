import { Button } from "@mantine/core";
import type { Counts } from "../../api/inbox-details.ts";
import { t } from "../texts.ts";
import type { Filter } from "./use-inbox.ts";

/** A filter that would show nothing is left out, and on a phone the rest scroll in one row. */
export function Filters({ value, counts, onChange }: { value: Filter; counts?: Counts; onChange(to: Filter): void }) {
  const names = (Object.keys(t.filters) as Filter[]).filter((name) => ["all", value].includes(name) || counts?.[name]);
  return (
    <fieldset className="filters" aria-label={t.inbox.filter}>
      {names.map((name) => (
        <Button
          key={name}
          size="compact-sm"
          radius="xl"
          variant={name === value ? "filled" : "default"}
          aria-pressed={name === value}
          onClick={() => onChange(name)}
        >
          {[t.filters[name], counts?.[name]].filter(Boolean).join(" ")}
        </Button>
      ))}
    </fieldset>
  );
}
