import type { Halts, TrialState } from "../trials.ts";
import type { RunStatus } from "./runs.ts";

/** `capped`, `halted` and `stopped` can be resumed. `failed` can't: its protocol or its preflight was at fault. */
export type StudyState = "draft" | TrialState | "failed";

/** What keeps a study from starting. Money is in nanoroubles. */
export type Problem =
  | { kind: "no_key" | "unknown_model" | "no_price" | "vanished"; system: string; model: string }
  | { kind: "unconfirmed"; systems: string[] }
  /** The budget must hold the most that one call may cost. */
  | { kind: "budget_too_small"; least: number }
  /** What is left of the workspace's monthly budget for studies. */
  | { kind: "workspace_budget"; left: number };

/** Why a study ended short, unless a person stopped it. */
export type Cause =
  | { kind: "canary"; systems: { system: string; status: RunStatus; answeredBy: string | null }[] }
  /** By system. */
  | { kind: "failures"; halts: Halts }
  | { kind: "budget" | "workspace_budget" }
  /** Of a scheduled repeat. */
  | { kind: "preflight"; problems: Problem[] };
