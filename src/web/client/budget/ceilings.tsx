import { Button } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { LARGEST_BUDGET_ROUBLES } from "../../../domain/models/budget.ts";
import type { Cap, Ceilings } from "../../api/budget/routes.ts";
import { Panel, Scrolling } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loading, Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { AmountDialog } from "./amount.tsx";
import { budget, words } from "./texts.ts";

function Ceiling({ workspace, cap }: { workspace: Ceilings["items"][number]; cap: Cap }) {
  const [isAsking, setAsking] = useState(false);
  const purpose = budget.purposes[cap.purpose];
  return (
    <td>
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
    </td>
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
  const defaults = pages[0]?.defaults;
  return (
    <Panel title={budget.ceilings} hint={words.ceilings.about}>
      <Trouble error={listed.error} retry={listed.refetch} />
      {listed.isPending && <Loading />}
      {defaults && (
        <Scrolling label={words.ceilings.workspace}>
          <table className="number-table">
            <thead>
              <tr>
                <th scope="col">{words.ceilings.workspace}</th>
                {defaults.map(({ purpose }) => (
                  <th key={purpose} scope="col">
                    {budget.purposes[purpose]}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              <tr>
                <th scope="row">{words.ceilings.defaults}</th>
                {defaults.map(({ purpose, ceiling }) => (
                  <td key={purpose}>{ceiling.text}</td>
                ))}
              </tr>
              {pages
                .flatMap(({ items }) => items)
                .map((workspace) => (
                  <tr key={workspace.id}>
                    <th scope="row">{workspace.name}</th>
                    {workspace.caps.map((cap) => (
                      <Ceiling key={cap.purpose} workspace={workspace} cap={cap} />
                    ))}
                  </tr>
                ))}
            </tbody>
          </table>
        </Scrolling>
      )}
      {listed.hasNextPage && (
        <Button variant="subtle" loading={listed.isFetchingNextPage} onClick={() => listed.fetchNextPage()}>
          {t.frame.more}
        </Button>
      )}
      <p className="quiet prose">{words.ceilings.setting}</p>
    </Panel>
  );
}
