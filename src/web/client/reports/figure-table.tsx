// biome-ignore-all lint/suspicious/noArrayIndexKey: rows and columns never move, and their texts may repeat.
import { Button, Table } from "@mantine/core";
import { useState } from "react";
import { Scrolling } from "../layout.tsx";
import { words } from "./texts.ts";

export interface Rows {
  columns: string[];
  rows: string[][];
  /** Some were left out. */
  more?: boolean;
}

const FIRST_ROWS = 12;

/** The first column names a row, and the others are figures. */
export function FigureTable({ label, table: { columns, rows, more } }: { label: string; table: Rows }) {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? rows : rows.slice(0, FIRST_ROWS);
  return (
    <div>
      <Scrolling label={label}>
        <Table className="figure-table">
          <Table.Thead>
            <Table.Tr>
              {columns.map((title, at) => (
                <Table.Th key={at}>{title}</Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {shown.map((row, place) => (
              <Table.Tr key={place}>
                {row.map((cell, at) => (
                  <Table.Td key={at}>{cell}</Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Scrolling>
      {shown.length < rows.length ? (
        <Button variant="subtle" size="compact-sm" onClick={() => setWhole(true)}>
          {words.allRows(rows.length)}
        </Button>
      ) : (
        more && <p className="quiet">{words.moreRows}</p>
      )}
    </div>
  );
}
