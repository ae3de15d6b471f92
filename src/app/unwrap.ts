import type { App, Backend } from "./app.ts";

/** The application behind a front end's handle. The import rules name the few files that may use this. */
export const unwrap = (backend: Backend) => backend as App;
