import type { Node, SelectStmt, WithClause } from "libpg-query";
import { NODES } from "./allowed.ts";
import { SANDBOX_LIMITS } from "./limits.ts";
import { Stopped } from "./stopped.ts";

type Kind = Node extends infer Each ? (Each extends unknown ? keyof Each : never) : never;

interface Scope {
  /** The WITH queries that a table's name can mean here. */
  ctes: ReadonlySet<string>;
  /** The nearest SELECT. */
  select: SelectStmt;
}

/** Every node of a query, by kind. */
export type Nodes = { [K in Kind]?: { node: Extract<Node, Record<K, unknown>>[K]; scope: Scope }[] };

export const NO_CLOCK = "The query has no clock, and its times are already each shop's own. Write dates out.";

const REASONS: Record<string, string> = {
  intoClause: "SELECT INTO is not allowed.",
  lockingClause: "Locking clauses such as FOR UPDATE are not allowed.",
  ParamRef: "Parameters are not allowed. Write the values out.",
  SQLValueFunction: `CURRENT_DATE, CURRENT_USER and their like are not allowed. ${NO_CLOCK}`,
  CollateClause: "COLLATE is not allowed.",
  RangeTableSample: "TABLESAMPLE is not allowed.",
  useOp: "ORDER BY with USING is not allowed.",
  alias: "A join may not have an alias. Use a subquery.",
};

export function refuse(message: string): never {
  throw new Stopped("refused", message);
}

function refuseConstruct(name: string): never {
  if (name.endsWith("Stmt")) refuse(`Only SELECT is allowed, and this holds a ${name}.`);
  refuse(REASONS[name] ?? `The construct ${name} is not allowed.`);
}

/** Lists a statement's nodes, and refuses any kind of node or clause that is not on the allow-list. */
export function walk(statement: Node): Nodes {
  const found: Record<string, { node: object; scope: Scope }[]> = {};

  function visitNamed(value: object, scope: Scope, depth: number): void {
    if (Array.isArray(value)) for (const item of value) visitNamed(item, scope, depth);
    else for (const [kind, node] of Object.entries(value)) visit(kind, node, scope, depth);
  }

  function visit(kind: string, node: object, outer: Scope, depth: number): void {
    if (depth > SANDBOX_LIMITS.nesting) refuse(`The query is nested more than ${SANDBOX_LIMITS.nesting} levels deep.`);
    const fields = NODES.get(kind) ?? refuseConstruct(kind);
    const scope = kind === "SelectStmt" ? enter(node, outer, depth) : outer;
    found[kind] ??= [];
    found[kind].push({ node, scope });
    for (const [field, value] of Object.entries(node)) {
      if (typeof value !== "object" || field === "withClause") continue;
      if (!fields.has(field)) refuseConstruct(field);
      const unnamedKind = fields.get(field);
      if (unnamedKind) visit(unnamedKind, value, scope, depth + 1);
      else visitNamed(value, scope, depth + 1);
    }
  }

  /** A WITH query sees those before it and those of outer SELECTs, but neither itself nor later ones. */
  function enter(select: SelectStmt, outer: Scope, depth: number): Scope {
    const { recursive, ctes = [] }: WithClause = select.withClause ?? {};
    if (recursive) refuse("WITH RECURSIVE is not allowed. For a run of dates, use generate_series.");
    let scope = { ctes: outer.ctes, select };
    for (const cte of ctes) {
      visitNamed(cte, scope, depth + 1);
      if ("CommonTableExpr" in cte)
        scope = { ctes: new Set(scope.ctes).add(cte.CommonTableExpr.ctename ?? ""), select };
    }
    return scope;
  }

  visitNamed(statement, { ctes: new Set(), select: {} }, 1);
  return found;
}

/** The parts of a dotted name, with `*` for a star. */
export function nameParts(parts: Node[] = []): string[] {
  return parts.map((part) => ("String" in part ? (part.String.sval ?? "") : "*"));
}
