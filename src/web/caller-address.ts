import { BlockList, isIP } from "node:net";
import { getConnInfo } from "@hono/node-server/conninfo";
import type { Context } from "hono";

const NEARBY = new BlockList();
for (const [network, bits] of [
  ["127.0.0.0", 8],
  ["10.0.0.0", 8],
  ["172.16.0.0", 12],
  ["192.168.0.0", 16],
] as const) {
  NEARBY.addSubnet(network, bits);
}
NEARBY.addSubnet("fc00::", 7, "ipv6");
NEARBY.addAddress("::1", "ipv6");

/**
 * Who is calling. A proxy on a private network is believed about the last address, which it adds itself. Otherwise all its
 * callers would share one limit, and a stranger could keep everybody from signing in.
 */
export function callerAddress(context: Context): string {
  const peer = getConnInfo(context).remote.address ?? "";
  const forwarded = context.req.header("x-forwarded-for")?.split(",").at(-1)?.trim() ?? "";
  return isIP(forwarded) && NEARBY.check(peer, isIP(peer) === 6 ? "ipv6" : "ipv4") ? forwarded : peer;
}
