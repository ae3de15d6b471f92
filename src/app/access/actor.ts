import { UserError } from "../../domain/user-error.ts";

/** Who calls a use case. It carries no rights: the use case reads them from the store. */
export interface Actor {
  personId: number | null;
}

/** The command line. Whoever runs it holds the store's keys, so it is an admin and an owner of the default workspace. */
export const OPERATOR: Actor = { personId: null };

/** Thrown alike for what does not exist and for what is not the actor's. Nothing has been changed. */
export class Forbidden extends UserError {
  constructor() {
    super("There is no such thing, or no access to it.");
  }
}

/** For `catch`, where a refusal only means that there is nothing to show. */
export function unlessForbidden(error: unknown): undefined {
  if (error instanceof Forbidden) return undefined;
  throw error;
}
