// PGlite starts Postgres with flushing off, and its file layer ignores fsync. Turning both on leans on its internals,
// so its version is pinned, and the power-cut test must pass on any other.
import fs from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { flushFolder } from "../whole-file.ts";

/** The part of Emscripten's file layer that PGlite's types leave out. */
interface FileLayer {
  stream_ops: { fsync?(stream: { nfd: number; node: { parent: object } }): number };
  realPath(node: object): string;
  /** Turns Node's error into the errno that Postgres sees. */
  tryFSOperation(operation: () => void): void;
}

class FlushingFolder extends NodeFS {
  override async init(...given: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...given);
    // Before Postgres starts, since its recovery flushes too.
    emscriptenOpts.preRun?.push((module) => {
      const layer = (module as unknown as { NODEFS: FileLayer }).NODEFS;
      const flushedBefore = new WeakSet<object>();
      layer.stream_ops.fsync = ({ nfd, node }) => {
        layer.tryFSOperation(() => {
          fs.fsyncSync(nfd);
          // Postgres trusts the flush of a new file to save its name too, which not every file system does.
          if (!flushedBefore.has(node)) flushFolder(layer.realPath(node.parent));
        });
        flushedBefore.add(node);
        return 0;
      };
    });
    return { emscriptenOpts };
  }
}

/** Options under which a commit is on the disk before it is acknowledged. */
export function flushingOptions(folder: string) {
  return {
    fs: new FlushingFolder(folder),
    // Postgres would flush its log with fdatasync, which the file layer ignores too and gives no way to replace.
    startParams: [...PGlite.defaultStartParams.filter((param) => param !== "-F"), "-c", "wal_sync_method=fsync"],
  };
}
