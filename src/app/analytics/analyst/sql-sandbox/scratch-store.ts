import { messages, PGlite, protocol } from "@electric-sql/pglite";
import { z } from "zod";
import { RELATIONS, type Relation } from "../../../../domain/analyst/relations.ts";
import type { SandboxLimits } from "./limits.ts";
import { Stopped } from "./stopped.ts";

export interface Table {
  columns: string[];
  rows: (string | null)[][];
  more: boolean;
}

// Files are memory here too, so a large cache would only hold the rows twice.
const SETTINGS = [
  "shared_buffers = 8MB",
  "work_mem = 32MB",
  "temp_file_limit = 256MB",
  "default_statistics_target = 20",
  "cursor_tuple_fraction = 1",
  "timezone = 'UTC'",
];

// Without its volatile functions, `set_config` among them, the role can't turn back into the owner.
const LOCK_DOWN = `
  create role analyst;
  revoke all on all tables in schema pg_catalog, information_schema from public;
  revoke all on database postgres from public;
  do $$ begin
    execute (
      select 'revoke all on function ' || string_agg(oid::regprocedure::text, ', ') || ' from public'
      from pg_proc where provolatile = 'v'
    );
  end $$`;

const Plans = z.tuple([z.object({ Plan: z.object({ "Total Cost": z.number() }) })]);

/** The files of a cluster that has the locked-down role and no tables. */
export async function buildEmptyCluster(): Promise<Uint8Array<ArrayBuffer>> {
  const pglite = await PGlite.create({ postgresqlconf: SETTINGS, initDbStartParams: ["--wal-segsize=1"] });
  await pglite.exec(LOCK_DOWN);
  // They are half of the files that each query's process would unpack.
  for (const template of ["template0", "template1"]) {
    await pglite.exec(`alter database ${template} is_template false`);
    await pglite.exec(`drop database ${template}`);
  }
  return new Uint8Array(await (await pglite.dumpDataDir("none")).arrayBuffer());
}

/** A Postgres in memory that holds one asker's rows and nothing else. */
export class ScratchStore {
  private constructor(private readonly pglite: PGlite) {}

  static async open(cluster: Uint8Array<ArrayBuffer>): Promise<ScratchStore> {
    return new ScratchStore(await PGlite.create({ loadDataDir: new Blob([cluster]) }));
  }

  async create(relation: Relation, columns: string[]): Promise<void> {
    const types: Record<string, string> = RELATIONS[relation];
    await this.pglite.exec(`
      create unlogged table ${relation} (${columns.map((column) => `"${column}" ${types[column]}`).join(", ")});
      grant select on ${relation} to analyst`);
  }

  async load(relation: Relation, rows: unknown[][]): Promise<void> {
    const blob = new Blob([rows.map((row) => `${row.map(csvField).join(",")}\n`).join("")]);
    const { rowCount } = await this.pglite.query(`copy ${relation} from '/dev/blob' (format csv)`, [], { blob });
    if (rowCount !== rows.length) throw new RangeError("Not every row was loaded");
  }

  /** The plan's cost means little until this is done. */
  async analyse(relation: Relation): Promise<void> {
    await this.pglite.exec(`analyze ${relation}`);
  }

  async select(sql: string, limits: SandboxLimits): Promise<Table> {
    await this.pglite.exec("begin read only; set local role analyst");
    try {
      // A prepared statement is a single one, and a cursor takes nothing but a query that doesn't write.
      const cursor = `declare answer no scroll cursor for ${sql}`;
      const plan = await this.pglite.query<unknown[]>(`explain (format json) ${cursor}`, [], { rowMode: "array" });
      if (plan.rows.length === 0) throw brokenOff();
      const cost = Plans.parse(plan.rows[0]?.[0])[0].Plan["Total Cost"];
      if (cost > limits.planCost) {
        throw new Stopped(
          "too_slow",
          `The plan costs ${Math.round(cost)}, over the limit of ${limits.planCost}. Aggregate before joining, and ` +
            "avoid cross joins and correlated subqueries.",
        );
      }
      await this.pglite.query(cursor);
      return await this.fetch(limits);
    } catch (error) {
      throw error instanceof messages.DatabaseError ? explained(error) : error;
    } finally {
      await this.pglite.exec("rollback");
    }
  }

  /** Reads the wire's own text, as the client would turn some values into floats and dates. */
  private async fetch({ rowsReturned, bytesReturned }: SandboxLimits): Promise<Table> {
    const replies = await this.pglite.execProtocol(protocol.serialize.query(`fetch ${rowsReturned + 1} from answer`));
    if (!replies.messages.some((reply) => reply instanceof messages.CommandCompleteMessage)) throw brokenOff();
    const table: Table = { columns: [], rows: [], more: false };
    let bytes = 0;
    for (const reply of replies.messages) {
      if (reply instanceof messages.RowDescriptionMessage) table.columns = reply.fields.map(({ name }) => name);
      if (!(reply instanceof messages.DataRowMessage)) continue;
      bytes += reply.length;
      if (bytes > bytesReturned || table.rows.length === rowsReturned) table.more = true;
      else table.rows.push(reply.fields);
    }
    if (table.more && table.rows.length === 0) {
      throw new Stopped("too_big", `The first row alone is over ${bytesReturned} bytes. Return shorter values.`);
    }
    return table;
  }
}

/** PGlite hides a crash such as a stack overflow, which then looks like an answer with fewer rows, or none. */
function brokenOff(): Stopped {
  return new Stopped("failed", "Postgres broke off the query. Write it more simply.");
}

function explained({ code = "", message, hint }: messages.DatabaseError): Stopped {
  // Postgres may quote a value of any length.
  const words = [message.slice(0, 300), hint?.slice(0, 300)].filter(Boolean).join(". ");
  // Class 53 is a lack of resources, and 54000 a value that is too large.
  if (code.startsWith("53") || code === "54000") {
    return new Stopped("too_big", `The query needs too much memory: ${words}`);
  }
  return new Stopped("failed", `Postgres says: ${words}`);
}

function csvField(value: unknown): string {
  if (value === null) return "";
  const text = Array.isArray(value) ? `{${value.map(arrayItem).join(",")}}` : String(value);
  return `"${text.replaceAll('"', '""')}"`;
}

function arrayItem(item: unknown): string {
  return item === null ? "NULL" : `"${String(item).replace(/["\\]/g, "\\$&")}"`;
}
