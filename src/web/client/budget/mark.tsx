import "./budget.css";
import type { ReactNode } from "react";

export type Tone = "good" | "doubtful" | "bad" | "plain";

/** A state in a word or two. The colour only repeats what the words say. */
export function Mark({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="state-mark" data-tone={tone}>
      {children}
    </span>
  );
}
