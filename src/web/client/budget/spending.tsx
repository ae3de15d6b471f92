import { whole } from "../texts.ts";
import "./budget.css";
import { Text } from "@mantine/core";
import type { CostRow, Spending } from "../../api/budget/figures.ts";
import { Scrolling } from "../layout.tsx";
import { Empty } from "../states.tsx";
import { models, words } from "./texts.ts";

type View = keyof typeof models.costs.views;

function CostTable({ view, rows }: { view: View; rows: CostRow[] }) {
  const { columns } = words;
  return (
    <Scrolling label={models.costs.views[view]}>
      <table className="number-table cost-table">
        <thead>
          <tr>
            {[columns[view], columns.cost, columns.calls, columns.each].map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, cost, calls, per_call, estimated }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                {cost.text}
                {estimated && <div className="quiet">{models.estimated}</div>}
              </td>
              <td>{whole(calls)}</td>
              <td>{per_call.text}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  );
}

/** A total, the doubts about it, and a table for each way to split it. */
export function SpendingTables({ spending }: { spending: Spending & { by_model?: CostRow[] } }) {
  const { cost, calls, simulated, doubts, by_task, by_model, by_shop } = spending;
  if (calls === 0) return <Empty hint={words.nothingSpent} />;
  return (
    <>
      <div>
        <Text fw={600}>{models.costs.total(cost.text, whole(calls))}</Text>
        {[...(simulated ? [words.simulated] : []), ...doubts].map((doubt) => (
          <p key={doubt} className="quiet">
            {doubt}
          </p>
        ))}
      </div>
      <CostTable view="task" rows={by_task} />
      {by_model && <CostTable view="model" rows={by_model} />}
      <CostTable view="shop" rows={by_shop} />
    </>
  );
}
