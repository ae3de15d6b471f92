export const SANDBOX_LIMITS = {
  sqlCharacters: 8000,
  /** Levels of the parse tree. Each link of a chain such as `a + b + c` is one. */
  nesting: 60,
  /** Over all the relations of one query. */
  rowsLoaded: 500_000,
  rowsReturned: 200,
  bytesReturned: 64 * 1024,
  /** In the planner's units. */
  planCost: 10_000_000,
  /** For starting the process and loading the rows. */
  loadSeconds: 120,
  querySeconds: 20,
  /** Resident memory of the query's process. */
  megabytes: 1024,
  /** Queries that may wait behind the running one. */
  waiting: 3,
};

export type SandboxLimits = typeof SANDBOX_LIMITS;
