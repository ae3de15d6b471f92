import { Button, NativeSelect, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Answer } from "../../api/analyst/answer.ts";
import type { Catalogue } from "../../api/analyst/metrics.ts";
import { useFilters } from "../reports/parts.tsx";
import type { PersonProps } from "../reports/props.ts";
import { words } from "../reports/texts.ts";
import { useReport } from "../reports/use-report.ts";
import { api } from "../requests.ts";
import { Loaded, submitted, Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { AnswerView } from "./answer.tsx";
import { own } from "./texts.ts";

const OWN_DATES = "dates";
const USUAL = { metric: "revenue", period: "last_month", from: "", to: "", shop: "", by: "", against: "" };

function PlanForm({
  person,
  items,
  periods,
  comparisons,
  busy,
  onPlan,
}: PersonProps & Catalogue & { busy: boolean; onPlan(plan: object): void }) {
  const [filters, setFilter] = useFilters(USUAL);
  const { metric, period, from, to, shop } = filters;
  const breakdowns = items.find((one) => one.metric === metric)?.breakdowns ?? [];
  const by = breakdowns.find((one) => one.value === filters.by)?.value;
  const against = period === "all" ? "" : filters.against;
  const field = (name: keyof typeof USUAL, label: string, value = filters[name]) => ({
    ...{ label, value },
    onChange: (event: { target: { value: string } }) => setFilter(name)(event.target.value),
  });
  const plan = {
    ...{ metric, by, period: period === OWN_DATES ? `${from}..${to}` : period },
    ...{ against: against || undefined, shop: Number(shop) || undefined },
  };
  const shops = person.shops.map(({ id, name }) => ({ value: `${id}`, label: name }));
  return (
    <form className="analyst-fields" onSubmit={submitted(() => onPlan(plan))}>
      <NativeSelect
        {...field("metric", own.metrics.metric)}
        data={items.map((one) => ({ value: one.metric, label: one.title }))}
      />
      <NativeSelect
        {...field("period", words.period)}
        data={[...periods, { value: OWN_DATES, label: own.metrics.dates }]}
      />
      {period === OWN_DATES && (
        <>
          <TextInput {...field("from", own.metrics.from)} type="date" max={to} required />
          <TextInput {...field("to", own.metrics.to)} type="date" min={from} required />
        </>
      )}
      {shops.length > 1 && (
        <NativeSelect {...field("shop", t.inbox.shop)} data={[{ value: "", label: t.inbox.allShops }, ...shops]} />
      )}
      <NativeSelect
        {...field("by", own.metrics.by, by ?? "")}
        data={[{ value: "", label: own.metrics.whole }, ...breakdowns]}
      />
      <NativeSelect
        {...field("against", own.metrics.against, against)}
        disabled={period === "all"}
        data={[{ value: "", label: own.metrics.alone }, ...comparisons]}
      />
      <Button type="submit" loading={busy}>
        {own.metrics.count}
      </Button>
    </form>
  );
}

export function Metrics({ person }: PersonProps) {
  const [answer, setAnswer] = useState<Answer>();
  const counting = useMutation({
    mutationFn: (plan: object) => api.post<Answer>("/analyst/metrics", plan),
    onMutate: () => setAnswer(undefined),
    onSuccess: setAnswer,
  });
  return (
    <>
      <Text size="sm" c="dimmed">
        {own.metrics.about}
      </Text>
      <Loaded query={useReport<Catalogue>("/analyst/metrics")}>
        {(catalogue) => <PlanForm person={person} {...catalogue} busy={counting.isPending} onPlan={counting.mutate} />}
      </Loaded>
      <Trouble error={counting.error} />
      {answer && <AnswerView key={answer.id} person={person} answer={answer} onAnswer={setAnswer} isNew />}
    </>
  );
}
