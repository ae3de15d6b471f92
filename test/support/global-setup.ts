import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { otklik } from "./command.ts";
import { referenceDir } from "./reference.ts";

/** Makes one migrated embedded store for tests to copy, since a first start takes seconds. */
export default async function setup(project) {
  if (!referenceDir) {
    console.warn("OTKLIK_REFERENCE_DIR is not set: skipping the suites on real reviews and on OpenAPI documents.");
  }
  const root = await mkdtemp(join(tmpdir(), "otklik-test-"));
  project.provide("scratch", root);
  if (!process.env.TEST_DATABASE_URL) {
    const { status, stderr } = await otklik(["shop", "list"], { env: { DATA_DIR: join(root, "template") } });
    if (status !== 0) throw new Error(stderr);
  }
  return () => rm(root, { recursive: true, force: true });
}
