#!/usr/bin/env node
// The sources run as they are, so an install from git needs no build step.
import { register } from "tsx/esm/api";

// Every command needs these, and their 300 files load faster before the loader's thread stands in the way.
await Promise.all([import("es-toolkit"), import("zod")]);
register({ tsconfig: false });
await import("../src/cli/main.ts");
