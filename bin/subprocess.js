// Runs one of the `*-process.ts` modules, which the first argument names. The module sees only the arguments after it.
import { importCompiled } from "./compiled.js";

const [entry] = process.argv.splice(2, 1);
await importCompiled(entry);
