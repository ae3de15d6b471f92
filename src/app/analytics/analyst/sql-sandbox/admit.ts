import type { Node } from "libpg-query";
import { RELATIONS } from "../../../../domain/analyst/relations.ts";
import { FUNCTIONS, OPERATORS, TYPES } from "./allowed.ts";
import { SANDBOX_LIMITS } from "./limits.ts";
import { type Needs, needsOf } from "./needs.ts";
import { NO_CLOCK, type Nodes, nameParts, refuse, walk } from "./walk.ts";

const CLOCK_FUNCTION = /^(now|timezone|timeofday|(clock|statement|transaction)_timestamp)$/;
const CLOCK_WORD = /\b(now|today|yesterday|tomorrow)\b/i;

/** The first layer: admits one SELECT made of allow-listed parts and says what it reads, or throws `Stopped`. */
export async function admit(sql: string): Promise<Needs> {
  const nodes = walk(await parseOne(sql));
  const needs = needsOf(nodes);
  checkFunctions(nodes);
  checkOperators(nodes);
  checkCasts(nodes);
  checkDottedNames(nodes);
  return needs;
}

async function parseOne(sql: string): Promise<Node> {
  if (sql.length > SANDBOX_LIMITS.sqlCharacters) {
    refuse(`The query is longer than ${SANDBOX_LIMITS.sqlCharacters} characters.`);
  }
  // The parser would stop reading there.
  if (sql.includes("\0")) refuse("The query holds a NUL character.");
  if (sql.trim() === "") refuse("The query is empty.");
  const { parse, SqlError } = await import("libpg-query");
  const { stmts = [] } = await parse(sql).catch((error: unknown) => {
    if (error instanceof SqlError) refuse(`The query does not parse: ${error.message}`);
    throw error;
  });
  const statement = stmts[0]?.stmt;
  if (!statement || stmts.length > 1) refuse(`Write exactly one statement, not ${stmts.length}.`);
  return statement;
}

/** The parser itself puts `pg_catalog` before the SQL standard's spellings, such as EXTRACT and INTEGER. */
function builtIn(name: Node[] | undefined): string {
  return nameParts(name)
    .join(".")
    .replace(/^pg_catalog\./, "");
}

function checkFunctions(nodes: Nodes): void {
  for (const { node } of nodes.FuncCall ?? []) {
    const name = builtIn(node.funcname);
    if (CLOCK_FUNCTION.test(name) || (name === "age" && node.args?.length === 1)) {
      refuse(`The function ${name} is not allowed here. ${NO_CLOCK}`);
    }
    if (!FUNCTIONS.has(name)) refuse(`The function ${name} is not allowed.`);
    const isParsersOwn = node.funcformat === "COERCE_SQL_SYNTAX" || name.endsWith("_escape");
    if (node.funcname?.length !== 1 && !isParsersOwn) refuse(`Write ${name} without a schema.`);
  }
}

function checkOperators(nodes: Nodes): void {
  const names = [
    ...(nodes.A_Expr ?? []).filter(({ node }) => !node.kind?.includes("BETWEEN")).map(({ node }) => node.name),
    ...(nodes.SubLink ?? []).map(({ node }) => node.operName),
  ];
  for (const name of names) {
    const operator = nameParts(name).join(".");
    if (name && !OPERATORS.has(operator)) refuse(`The operator ${operator} is not allowed.`);
  }
}

function checkCasts(nodes: Nodes): void {
  for (const { node } of nodes.TypeCast ?? []) {
    const type = builtIn(node.typeName?.names);
    if (!TYPES.has(type)) refuse(`The type ${type} is not allowed. The types are ${[...TYPES].join(", ")}.`);
    const literal = node.arg && "A_Const" in node.arg ? node.arg.A_Const.sval?.sval : undefined;
    if (/^(date|time)/.test(type) && CLOCK_WORD.test(literal ?? "")) refuse(NO_CLOCK);
  }
}

/** Postgres reads `x.f` as the call `f(x)` when `x` has no such column, which would get round the list of functions. */
function checkDottedNames(nodes: Nodes): void {
  for (const { node } of nodes.A_Indirection ?? []) {
    if (node.indirection?.some((step) => !("A_Indices" in step)))
      refuse("Selecting a field of a value is not allowed.");
  }
  const declared = new Set([
    "*",
    ...Object.values(RELATIONS).flatMap(Object.keys),
    ...FUNCTIONS,
    ...(nodes.ResTarget ?? []).map(({ node }) => node.name),
    ...(nodes.Alias ?? []).flatMap(({ node }) => [node.aliasname, ...nameParts(node.colnames)]),
    ...(nodes.CommonTableExpr ?? []).flatMap(({ node }) => nameParts(node.aliascolnames)),
  ]);
  // A function in FROM yields scalars, which most functions accept, so `x.f` must name one of its own columns.
  const functionTables = (nodes.RangeFunction ?? []).map(({ node: { alias } }) => ({
    name: alias?.aliasname,
    columns: ["*", ...(alias?.colnames ? nameParts(alias.colnames) : [alias?.aliasname])],
  }));
  for (const { node } of nodes.RangeFunction ?? []) {
    if (!node.alias) refuse("A function in FROM needs an alias, as in unnest(topics) AS topic.");
  }
  for (const { node } of nodes.ColumnRef ?? []) {
    const parts = nameParts(node.fields);
    const [table, column] = parts;
    if (parts.length > 2) refuse(`Names with a schema, such as ${parts.join(".")}, are not allowed.`);
    if (column === undefined) continue;
    if (
      !declared.has(column) ||
      functionTables.some(({ name, columns }) => name === table && !columns.includes(column))
    ) {
      refuse(`The column ${table}.${column} is unknown. Use a table's column, or one named with AS.`);
    }
  }
}
