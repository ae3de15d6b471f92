import { join } from "node:path";
import { Bridge } from "./bridge.ts";
import { startEngine } from "./engine.ts";
import { listen, POSTGRES_SOCKET } from "./sockets.ts";
import { scheduleUpkeep } from "./upkeep.ts";

/** Serves the store in `dataDir` on a Postgres socket. The returned function shuts it down. */
export async function startServer(
  dataDir: string,
  socketDir: string,
  temporary: boolean,
): Promise<() => Promise<void>> {
  const engine = await startEngine(join(dataDir, "store"), { temporary });
  const bridge = new Bridge(engine);
  const stopListening = await listen(join(socketDir, POSTGRES_SOCKET), (socket) => bridge.accept(socket)).catch(
    async (error: unknown) => {
      await engine.close();
      throw error;
    },
  );
  const stopUpkeep = scheduleUpkeep(dataDir, socketDir);
  return async () => {
    stopUpkeep();
    await stopListening();
    await bridge.close();
    await engine.close();
  };
}
