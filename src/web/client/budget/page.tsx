import { Button, Group, Progress, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Person } from "../../api/account.ts";
import type { Spending } from "../../api/budget/figures.ts";
import type { Budget, Cap } from "../../api/budget/routes.ts";
import { Page, Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loaded, Trouble } from "../states.tsx";
import { t, whole } from "../texts.ts";
import { AmountDialog, reloadBudget } from "./amount.tsx";
import { CeilingsPanel } from "./ceilings.tsx";
import { Mark } from "./mark.tsx";
import { SpendingTables } from "./spending.tsx";
import { budget, outOf, words } from "./texts.ts";

const COLOURS = { within: "blue", near: "yellow", reached: "red" };

function CapRow({ cap: { purpose, spent, cap, ceiling, level } }: { cap: Cap }) {
  const [isAsking, setAsking] = useState(false);
  const name = budget.purposes[purpose];
  return (
    <Stack gap={6}>
      <Group justify="space-between" gap="xs" wrap="nowrap" align="end">
        <div>
          <Group gap="xs">
            <Text fw={600}>{name}</Text>
            {level !== "within" && <Mark tone={level === "near" ? "doubtful" : "bad"}>{words.levels[level]}</Mark>}
          </Group>
          <Text size="sm">{outOf(spent.text, cap.text)}</Text>
        </div>
        <Button
          variant="default"
          size="compact-sm"
          aria-label={`${words.change}. ${budget.change(name)}`}
          onClick={() => setAsking(true)}
        >
          {words.change}
        </Button>
      </Group>
      <Progress
        aria-label={name}
        color={COLOURS[level]}
        value={level === "reached" ? 100 : Math.floor((100 * spent.roubles) / cap.roubles)}
      />
      {isAsking && (
        <AmountDialog
          title={budget.change(name)}
          question={budget.ask(name, ceiling.text)}
          path={`/budget/caps/${purpose}`}
          now={cap.roubles}
          most={ceiling.roubles}
          onClose={() => setAsking(false)}
        />
      )}
    </Stack>
  );
}

/** What the cap held back, and the offer to draft it. */
function Held({ held, may_draft }: Budget) {
  const drafting = useMutation({
    mutationFn: () => api.post<{ drafting: number }>("/budget/held/draft", { held }),
    onSettled: reloadBudget,
  });
  const count = drafting.data?.drafting;
  if (held === 0 && count === undefined) return null;
  return (
    <Panel title={words.held}>
      {count !== undefined && <p role="status">{count > 0 ? budget.drafting(whole(count)) : budget.nothingHeld}</p>}
      {held > 0 && <p>{`${budget.held(whole(held))} ${may_draft ? budget.offer : words.raiseFirst}`}</p>}
      <Trouble error={drafting.error} />
      {held > 0 && may_draft && (
        <Group>
          <Button loading={drafting.isPending} onClick={() => drafting.mutate()}>
            {budget.draft(whole(held))}
          </Button>
        </Group>
      )}
    </Panel>
  );
}

export default function BudgetPage({ person }: { person: Person }) {
  const own = useQuery({ queryKey: ["budget"], queryFn: () => api.get<Budget>("/budget") });
  const spending = useQuery({ queryKey: ["spending"], queryFn: () => api.get<Spending>("/budget/spending") });
  return (
    <Page title={t.sections.budget}>
      <Loaded query={own}>
        {(found) => (
          <>
            <Panel title={words.month} hint={budget.about}>
              {found.caps.map((cap) => (
                <CapRow key={cap.purpose} cap={cap} />
              ))}
            </Panel>
            <Held {...found} />
            <Panel title={words.spending} hint={person.admin ? words.notEvaluations : undefined}>
              <Loaded query={spending}>{(spent) => <SpendingTables spending={spent} />}</Loaded>
            </Panel>
            {person.admin && <CeilingsPanel />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
