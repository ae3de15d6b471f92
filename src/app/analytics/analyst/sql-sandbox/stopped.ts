export type Cause = "refused" | "failed" | "too_slow" | "too_big" | "busy";

/** The sandbox stopped a query. The message is written for the model that will repair it. */
export class Stopped extends Error {
  constructor(
    readonly why: Cause,
    message: string,
  ) {
    super(message);
  }
}
