/** A failure that a person can mend. Its message says how, and is shown without a stack trace. */
export class UserError extends Error {
  override name = "UserError";
}
