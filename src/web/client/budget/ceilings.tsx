import { Button } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { LARGEST_BUDGET_ROUBLES } from "../../../domain/models/budget.ts";
import type { Cap, Ceilings } from "../../api/budget/routes.ts";
import { Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loading, Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { AmountDialog } from "./amount.tsx";
import { budget, words } from "./texts.ts";

function Ceiling({ workspace, cap }: { workspace: Ceilings["items"][number]; cap: Cap }) {
  const [isAsking, setAsking] = useState(false);
  const purpose = budget.purposes[cap.purpose];
  return (
    <div>
      <div>{purpose}</div>
      <Button
        variant="default"
        size="compact-sm"
        aria-label={`${workspace.name}. ${budget.changeCeiling(purpose)}, ${cap.ceiling.text}`}
        onClick={() => setAsking(true)}
      >
        {cap.ceiling.text}
      </Button>
      <div className="quiet">{words.ceilings.spent(cap.spent.text)}</div>
      {cap.cap.roubles < cap.ceiling.roubles && <div className="quiet">{words.ceilings.cap(cap.cap.text)}</div>}
      {isAsking && (
        <AmountDialog
          title={workspace.name}
          question={budget.askCeiling(purpose)}
          path={`/budget/ceilings/${workspace.id}/${cap.purpose}`}
          now={cap.ceiling.roubles}
          most={LARGEST_BUDGET_ROUBLES}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}

export function CeilingsPanel() {
  const listed = useInfiniteQuery({
    queryKey: ["budget", "ceilings"],
    queryFn: ({ pageParam: after }) => api.get<Ceilings>("/budget/ceilings", { after }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
  });
  const pages = listed.data?.pages ?? [];
  const defaults = pages[0]?.defaults.map(({ purpose, ceiling }) => `${budget.purposes[purpose]} ${ceiling.text}`);
  return (
    <Panel title={budget.ceilings} hint={words.ceilings.about}>
      <Trouble error={listed.error} retry={listed.refetch} />
      {listed.isPending && <Loading />}
      {pages
        .flatMap(({ items }) => items)
        .map((workspace) => (
          <div key={workspace.id} className="workspace-ceilings">
            <h3 className="prose">{workspace.name}</h3>
            {workspace.caps.map((cap) => (
              <Ceiling key={cap.purpose} workspace={workspace} cap={cap} />
            ))}
          </div>
        ))}
      {listed.hasNextPage && (
        <Button variant="subtle" loading={listed.isFetchingNextPage} onClick={() => listed.fetchNextPage()}>
          {t.frame.more}
        </Button>
      )}
      {defaults && <p className="quiet prose">{words.ceilings.defaults(defaults.join(", "))}</p>}
    </Panel>
  );
}
