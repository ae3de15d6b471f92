#!/usr/bin/env node
// The sources run as they are, so an install from git needs no build step.
import { register } from "tsx/esm/api";

register({ tsconfig: false });
await import("../src/cli/main.ts");
