import { NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "wouter";
import type { InstallationCosts } from "../../api/models/catalogue.ts";
import { SpendingTables } from "../budget/spending.tsx";
import { Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loaded } from "../states.tsx";
import { TabbedPage } from "./parts.tsx";
import { models, words } from "./texts.ts";

const PERIODS = [1, 7, 30];

export function CostsPage() {
  const [params, setParams] = useSearchParams();
  const days = PERIODS.find((one) => `${one}` === params.get("days")) ?? 30;
  const costs = useQuery({
    queryKey: ["models", "costs", days],
    queryFn: () => api.get<InstallationCosts>("/models/costs", { days }),
  });
  const period = (
    <NativeSelect
      aria-label={words.period}
      data={PERIODS.map((one) => ({ value: `${one}`, label: models.costs.period(one) }))}
      value={days}
      onChange={(event) => setParams({ days: event.target.value }, { replace: true })}
    />
  );
  return (
    <TabbedPage tab="costs">
      <Panel title={models.costs.title(days)} tools={period}>
        <Loaded query={costs}>{(spending) => <SpendingTables spending={spending} />}</Loaded>
      </Panel>
    </TabbedPage>
  );
}
