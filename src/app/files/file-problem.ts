import { UserError } from "../../domain/user-error.ts";

/** What is wrong inside a file and how to mend it. `place` is what a person can look up, such as "line 7". */
export class FileProblem extends UserError {
  constructor(
    readonly problem: string,
    readonly place?: string,
  ) {
    super(place ? `${place}: ${problem}` : problem);
  }
}

/** Runs a reader, and puts the file's name before any problem that it finds. */
export async function namingFile<T>(name: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof FileProblem)) throw error;
    throw new UserError(`${name}${error.place ? `, ${error.place}` : ""}: ${error.problem}`);
  }
}

/** A value from a file, short and safe to print on a terminal. */
export function shown(value: string): string {
  const line = value.slice(0, 60).replace(/\p{Cc}+/gu, " ");
  return `"${line}${value.length > 60 ? "…" : ""}"`;
}
