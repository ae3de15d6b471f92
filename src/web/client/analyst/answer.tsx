import { Button, Stack } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { may } from "../../../domain/people.ts";
import type { Answer } from "../../api/analyst/answer.ts";
import type { FoundItems } from "../../api/analyst/answer-details.ts";
import { Rating } from "../item/list.tsx";
import { Chart } from "../reports/chart.tsx";
import { FigureTable } from "../reports/figure-table.tsx";
import { Downloads, Warnings } from "../reports/parts.tsx";
import type { PersonProps } from "../reports/props.ts";
import { api } from "../requests.ts";
import { Loading, Trouble } from "../states.tsx";
import { t, timeOf } from "../texts.ts";
import { Choices, Offers, type StepProps } from "./steps.tsx";
import { own } from "./texts.ts";

function Found({ id }: { id: number }) {
  const found = useInfiniteQuery({
    queryKey: ["found-by-analyst", id],
    queryFn: ({ pageParam: after }) => api.get<FoundItems>(`/analyst/asks/${id}/items`, { after }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
  });
  const items = found.data?.pages.flatMap((page) => page.items) ?? [];
  return (
    <>
      <Trouble error={found.error} retry={found.refetch} />
      {found.isPending && <Loading />}
      <ul className="report-list">
        {items.map((item) => (
          <li key={item.id}>
            <p className="quiet prose">
              <Rating {...item} /> {[timeOf(item.written_at), item.product].filter(Boolean).join(" · ")}
            </p>
            <p className="prose">{item.text || t.draftCard.noText}</p>
            {item.reply && <p className="card-text prose">{item.reply}</p>}
          </li>
        ))}
      </ul>
      {found.hasNextPage && (
        <Button variant="subtle" loading={found.isFetchingNextPage} onClick={() => found.fetchNextPage()}>
          {t.frame.more}
        </Button>
      )}
    </>
  );
}

function Details({ id, kind, components, sql }: Answer) {
  return (
    <details>
      <summary>{own.details}</summary>
      {components.map(({ period, lines }) => (
        <p key={period} className="prose">
          <b>{period}</b>
          {`\n${lines.join("\n")}`}
        </p>
      ))}
      {kind === "answer" ? <p className="prose">{own.reconciled}</p> : <pre className="card-text">{sql}</pre>}
      <Downloads path={`/analyst/asks/${id}/file`} formats={["sql"]} />
    </details>
  );
}

/** One that `isNew` takes the focus, which brings it into view and has a screen reader read it. */
export function AnswerView({ person, isNew, ...step }: PersonProps & StepProps & { isNew: boolean }) {
  const { id, kind, question, asked_at, title, figure, scope, text, warnings, method, chart, table, sql } = step.answer;
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isNew) box.current?.focus();
  }, [isNew]);
  return (
    <Stack component="article" ref={box} tabIndex={-1} className="panel analyst-answer" gap="sm" aria-label={question}>
      <div>
        <h2 className="prose">{question}</h2>
        <time className="quiet">{timeOf(asked_at)}</time>
      </div>
      {scope.length > 0 && (
        <div>
          {figure && <p className="large-figure">{`${title}: ${figure}`}</p>}
          <p className="quiet prose">{scope.join("\n")}</p>
        </div>
      )}
      {text.length > 0 && <p className="prose">{text.join("\n\n")}</p>}
      <Warnings lines={warnings} />
      {chart && <Chart chart={chart} />}
      {table && <FigureTable label={own.table(id)} table={table} />}
      {kind === "found" && may(person, "decide") && <Found id={id} />}
      {method.length > 0 && <p className="quiet prose">{method.join(" ")}</p>}
      <Choices {...step} />
      <Offers {...step} />
      {sql && (
        <div className="analyst-foot">
          <Details {...step.answer} />
          <Downloads path={`/analyst/asks/${id}/file`} />
        </div>
      )}
    </Stack>
  );
}
