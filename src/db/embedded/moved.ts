import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

const markOf = (dataDir: string) => join(dataDir, "moved.txt");

/** Undefined for a store that may be opened. Two stores with the same shops would each answer every buyer. */
export function whyMoved(dataDir: string): string | undefined {
  if (!existsSync(markOf(dataDir))) return undefined;
  return (
    `The embedded store in ${dataDir} was closed by \`otklik backup --move\`. Set DATABASE_URL and REDIS_URL to use ` +
    `the new one. To call the move off, and only if the new store has never run, delete ${markOf(dataDir)}.`
  );
}

/** Closes the store for good, and then runs `moveOut`. If that fails, the store stays in use. */
export async function closingForGood<Result>(dataDir: string, moveOut: () => Promise<Result>): Promise<Result> {
  const note = `Closed by \`otklik backup --move\` at ${new Date().toISOString()}.\n`;
  await writeFile(markOf(dataDir), note, { flush: true });
  try {
    return await moveOut();
  } catch (error) {
    await rm(markOf(dataDir));
    throw error;
  }
}
