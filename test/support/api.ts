import { OpenAPIBackend } from "openapi-backend";
import { beforeAll, expect } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { createApiToken } from "../../src/app/access/api-tokens.ts";
import { openWorkspace } from "../../src/app/access/manage-workspaces.ts";
import { portOf } from "./web.ts";

/** Clients of a rig's API. Every answer is checked against the API's own document. `owner` is also an admin. */
export function useApi(rig) {
  const url = (path) => `http://127.0.0.1:${portOf(rig)}/api/v1${path}`;

  /** Bytes are sent as a file, and a file that comes back is in `bytes`. */
  function client(token) {
    async function send(method, path, body, headers) {
      const isFile = body instanceof Uint8Array;
      const type = `application/${isFile ? "octet-stream" : "json"}`;
      const response = await fetch(url(path), {
        method,
        headers: { ...(token && { authorization: `Bearer ${token}` }), "content-type": type, ...headers },
        body: typeof body === "object" && !isFile ? JSON.stringify(body) : body,
      });
      const { status } = response;
      const operation = api.document.matchOperation({ method, path: new URL(url(path)).pathname, headers: {} });
      expect(Object.keys(operation.responses), path).toContain(`${status}`);
      if (status === 204) return { status };
      if (response.headers.has("content-disposition")) {
        return { status, headers: response.headers, bytes: Buffer.from(await response.arrayBuffer()) };
      }
      const answer = await response.json();
      expect(api.document.validateResponse(answer, operation, status).errors, path).toBeNull();
      return { ...answer, status };
    }
    return {
      send,
      get: (path) => send("GET", path),
      post: (path, body = {}) => send("POST", path, body),
      delete: (path) => send("DELETE", path),
    };
  }
  const clientOf = async (person) => client(await createApiToken(rig.app, person, "Скрипт"));

  /**
   * Tries every route with this tag: with no sign-in, in each role that may not use it, and from another workspace.
   * `routes` has an entry for each, under its `operationId`: `who` may use it, a `path` with this workspace's real ids, and a
   * valid `body`. With `owned`, the request names something of this workspace, so its neighbour must get a refusal. Otherwise
   * nothing in the neighbour's answer may match `secret`.
   */
  async function expectGuarded(tag, routes, secret) {
    const operations = api.document.getOperations().filter(({ tags }) => tags.includes(tag));
    expect(Object.keys(routes).sort()).toEqual(operations.map(({ operationId }) => operationId).sort());
    const workspaceId = await openWorkspace(rig.app, OPERATOR, `Соседи ${Math.random()}`);
    const neighbour = await clientOf(await rig.hire("owner", { workspaceId }));
    const roles = [];
    for (const role of ["analyst", "manager", "owner"]) roles.push([role, await clientOf(await rig.hire(role))]);

    for (const { method, operationId } of operations) {
      const { who, path, body, owned } = routes[operationId];
      const call = (as) => as.send(method.toUpperCase(), path, body);
      expect(api.document.matchOperation({ method, path: new URL(url(path)).pathname, headers: {} }).operationId).toBe(
        operationId,
      );
      for (const token of [undefined, "otk_wrong"]) expect((await call(client(token))).status, path).toBe(401);
      for (const [role, as] of roles) {
        if (!who.includes(role)) expect([403, 404], `${role}: ${path}`).toContain((await call(as)).status);
        else if (method === "get") expect((await call(as)).status, `${role}: ${path}`).toBe(200);
      }
      const answer = await call(neighbour);
      if (owned || !who.includes("owner")) expect([403, 404], `neighbour: ${path}`).toContain(answer.status);
      expect(`${JSON.stringify(answer)} ${answer.bytes}`, `neighbour: ${path}`).not.toMatch(secret);
    }
  }

  const api = { url, client, clientOf, expectGuarded };
  beforeAll(async () => {
    const definition = await (await fetch(url("/openapi.json"))).json();
    api.document = await new OpenAPIBackend({ definition, strict: true, ajvOpts: { validateFormats: false } }).init();
    api.owner = await clientOf(rig.admin);
  });
  return api;
}
