export const HEALTHS = ["up", "unsteady", "down", "idle"] as const;

/** Outcomes that mean the model is down. A bad answer is not one, since it concerns only one prompt. */
const DOWN = ["unreachable", "timeout", "throttled", "server_error", "unauthorized", "no_money", "unknown_model"];

interface Standing {
  paused: boolean;
  obstacle?: string;
  day?: { lastOutcome: string; failed: number };
}

/** How a model has done over the past day. A task with no model is down. */
export function healthOf(standing: Standing | undefined): (typeof HEALTHS)[number] {
  if (!standing || standing.paused || standing.obstacle || DOWN.includes(standing.day?.lastOutcome ?? ""))
    return "down";
  return !standing.day ? "idle" : standing.day.failed > 0 ? "unsteady" : "up";
}
