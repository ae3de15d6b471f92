import { once } from "node:events";
import { Agent, createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";

/**
 * A loopback proxy that hands each whole request to `handle`, which decides whether and when it reaches `target`, and
 * what the caller hears. A request that was read whole can be forwarded after its caller has died, as on a real network.
 */
export async function startProxy(target, handle) {
  const agent = new Agent({ keepAlive: true });
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const url = new URL(`${target}${incoming.url}`);
    const drop = () => incoming.socket.destroy();
    try {
      const body = await buffer(incoming);
      await handle({
        method,
        url,
        body: body.toString(),
        drop,
        async forward() {
          const [answer] = await once(request(url, { method, headers, agent }).end(body), "response");
          return { status: answer.statusCode, headers: answer.headers, body: await buffer(answer) };
        },
        respond: (answer) => outgoing.writeHead(answer.status, answer.headers).end(answer.body),
      });
    } catch {
      drop();
    }
  });
  // Closing an idle connection can race with its reuse, which would be a fault that nobody scheduled.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    async close() {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}

export async function passOn(call) {
  call.respond(await call.forward());
}
