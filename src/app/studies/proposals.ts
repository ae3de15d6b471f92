import type { App } from "../app.ts";
import type { Study } from "./studies.ts";

/** Called whenever a study's collection ends or stops, and again after a crash. */
export async function proposeFor(_app: App, _study: Study): Promise<void> {}
