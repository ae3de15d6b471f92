import { Button, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { EvaluationReport, ReportBlock } from "../../api/models/findings.ts";
import { Panel, Scrolling } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loaded } from "../states.tsx";
import { taskPath, withModels } from "./data.ts";
import { chainText, evals, models, words } from "./texts.ts";

/** A report's parts have no ids and never move, so their places serve as keys. */
const placed = <Part,>(parts: Part[]) => [...parts.entries()];

const isFigure = (cell: string) => /^[\d+−–-]/.test(cell);

function Table({ title, head, rows }: { title: string; head: string[]; rows: string[][] }) {
  const figures = head.map((_, column) => rows.every((row) => isFigure(row[column] ?? "")));
  return (
    <Scrolling label={`${title}: ${head.join(", ")}`}>
      <table className="number-table evaluation-table">
        <thead>
          <tr>
            {placed(head).map(([column, cell]) => (
              <th key={column} scope="col" data-figure={figures[column]}>
                {cell}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {placed(rows).map(([line, row]) => (
            <tr key={line}>
              {placed(row).map(([column, cell]) => (
                <td key={column} data-figure={figures[column]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  );
}

function Block({ title, block }: { title: string; block: ReportBlock }) {
  if ("text" in block) return <p className="model-lines prose">{block.text}</p>;
  if ("rows" in block) return <Table title={title} {...block} />;
  if ("list" in block) {
    return (
      <ul className="evaluation-list prose">
        {placed(block.list).map(([place, line]) => (
          <li key={place}>{line}</li>
        ))}
      </ul>
    );
  }
  if ("charts" in block) {
    return (
      <div className="evaluation-charts">
        {block.charts.map(({ title: alt, svg }) => (
          <img key={alt} alt={alt} src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />
        ))}
      </div>
    );
  }
  return (
    <details>
      <summary>{block.folded}</summary>
      <ol className="evaluation-list">
        {placed(block.entries).map(([place, [first, ...rest]]) => (
          <li key={place} className="prose">
            <b>{first}</b>
            {`\n${rest.join("\n")}`}
          </li>
        ))}
      </ol>
    </details>
  );
}

function Advice({ recommended }: Pick<EvaluationReport, "recommended">) {
  return (
    <Panel title={evals.recommended}>
      {recommended.map(({ task, models: chain }) => (
        <Group key={task} gap="xs">
          <p className="prose">
            <b>{`${models.tasks[task]}: `}</b>
            {chain.length > 0 ? chainText(chain) : evals.noneFit}
          </p>
          {chain.length > 0 && (
            <Button
              component={Link}
              href={withModels(
                taskPath(task),
                chain.map(({ id }) => id),
              )}
              variant="default"
              size="compact-sm"
              aria-label={`${words.evaluations.seeSwitch}: ${models.tasks[task]}`}
            >
              {words.evaluations.seeSwitch}
            </Button>
          )}
        </Group>
      ))}
    </Panel>
  );
}

/** A report changes only when more calls have been answered. */
export function Report({ id, answered }: { id: number; answered: number }) {
  const report = useQuery({
    queryKey: ["evaluation-report", id, answered],
    queryFn: () => api.get<EvaluationReport>(`/evaluations/${id}/report`),
    staleTime: Infinity,
  });
  return (
    <Loaded query={report}>
      {({ simulated, recommended, sections }) => (
        <>
          {simulated && (
            <p className="model-note" data-tone="doubtful">
              {evals.simulated}
            </p>
          )}
          {recommended.length > 0 && <Advice recommended={recommended} />}
          {sections.map(({ title, blocks }) => (
            <Panel key={title} title={title}>
              {placed(blocks).map(([place, block]) => (
                <Block key={place} title={title} block={block} />
              ))}
            </Panel>
          ))}
        </>
      )}
    </Loaded>
  );
}
