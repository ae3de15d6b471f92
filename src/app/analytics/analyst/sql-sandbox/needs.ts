import { RELATIONS, type Relation } from "../../../../domain/analyst/relations.ts";
import { type Nodes, nameParts, refuse } from "./walk.ts";

/** The relations that a query reads, each with the columns that it may touch. */
export type Needs = { relation: Relation; columns: string[] }[];

const isRelation = (name: string): name is Relation => Object.hasOwn(RELATIONS, name);

/** Errs towards more columns: a missing one could change what `*`, a whole row or a natural join means. */
export function needsOf(nodes: Nodes): Needs {
  const references = (nodes.ColumnRef ?? []).map(({ node, scope }) => ({ parts: nameParts(node.fields), scope }));
  const joins = nodes.JoinExpr ?? [];
  const named = new Set([
    ...references.map(({ parts }) => parts.at(-1)),
    ...joins.flatMap(({ node }) => nameParts(node.usingClause)),
  ]);
  const wholeRows = new Set(
    references.filter(({ parts }) => parts.length === 1 || parts[1] === "*").map(({ parts }) => parts[0]),
  );
  const wholeSelects = new Set(
    [...references.filter(({ parts }) => parts[0] === "*"), ...joins.filter(({ node }) => node.isNatural)].map(
      ({ scope }) => scope.select,
    ),
  );

  const isWhole = new Map<Relation, boolean>();
  for (const { node, scope } of nodes.RangeVar ?? []) {
    const { schemaname, relname = "", alias } = node;
    if (schemaname) refuse(`Names with a schema, such as ${schemaname}.${relname}, are not allowed.`);
    if (scope.ctes.has(relname)) continue;
    if (!isRelation(relname)) {
      refuse(`The table ${relname} is not allowed. The tables are ${Object.keys(RELATIONS).join(", ")}.`);
    }
    const whole = wholeSelects.has(scope.select) || wholeRows.has(alias?.aliasname ?? relname) || !!alias?.colnames;
    isWhole.set(relname, isWhole.get(relname) || whole);
  }

  return [...isWhole].map(([relation, whole]) => {
    const all = Object.keys(RELATIONS[relation]);
    const columns = all.filter((column) => whole || named.has(column));
    // `count(*)` names no column, but still needs the rows.
    return { relation, columns: columns.length > 0 ? columns : all.slice(0, 1) };
  });
}
