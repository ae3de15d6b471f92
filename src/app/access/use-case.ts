// A use case is what a front end calls. Each is made here, so none can skip the check of its actor's role.

import type { Db } from "../../db/database.ts";
import type { Permission } from "../../domain/people.ts";
import { may } from "../../domain/people.ts";
import type { App, Backend } from "../app.ts";
import { unwrap } from "../unwrap.ts";
import type { Actor } from "./actor.ts";
import { Forbidden, OPERATOR } from "./actor.ts";
import { Caller } from "./caller.ts";
import type { Shop } from "./rights.ts";
import { findMember } from "./rights.ts";
import { defaultWorkspaceId } from "./workspaces.ts";

/** Takes the backend and an actor, and throws `Forbidden` unless the actor has its permission. */
type UseCase<Args extends unknown[], Result> = {
  (backend: Backend, actor: Actor, ...args: Args): Promise<Result>;
  readonly permission: Permission;
};

type Handler<Args extends unknown[], Result> = (app: App, by: Caller, ...args: Args) => Result | PromiseLike<Result>;

async function authorize(db: Db, actor: Actor, permission: Permission, lock: boolean): Promise<Caller> {
  // Compared by reference, so that a row with a null `personId` is never taken for the operator.
  if (actor === OPERATOR) return new Caller(await defaultWorkspaceId(db));
  if (actor instanceof Caller && !actor.person) return actor;
  const member = actor.personId !== null && (await findMember(db, actor.personId, { lock }));
  if (!member || !may(member, permission)) throw new Forbidden();
  return new Caller(member.workspaceId, member);
}

/** A use case that only reads. */
export function query<Args extends unknown[], Result>(
  permission: Permission,
  handle: Handler<Args, Result>,
): UseCase<Args, Result> {
  async function run(backend: Backend, actor: Actor, ...args: Args) {
    const app = unwrap(backend);
    return handle(app, await authorize(app.db, actor, permission, false), ...args);
  }
  return Object.assign(run, { permission });
}

/**
 * A use case that is one transaction, which the handler gets as `db`. The actor's row is locked first, so their
 * removal or new role comes wholly before the change or wholly after it.
 */
export function mutation<Args extends unknown[], Result>(
  permission: Permission,
  handle: Handler<Args, Result>,
): UseCase<Args, Result> {
  async function run(backend: Backend, actor: Actor, ...args: Args) {
    const app = unwrap(backend);
    // A worker that was woken before the commit would find nothing due.
    const wakeups: Parameters<App["wake"]>[] = [];
    const wake: App["wake"] = (...wakeup) => void wakeups.push(wakeup);
    const result = await app.db.transaction(async (db) =>
      handle({ ...app, db, wake }, await authorize(db, actor, permission, true), ...args),
    );
    for (const wakeup of wakeups) app.wake(...wakeup);
    return result;
  }
  return Object.assign(run, { permission });
}

/**
 * A use case that cannot be one transaction, because it waits on an outside service or commits in steps. It is checked
 * as a query is, and ends in a mutation wherever the right must still hold by then.
 */
export const procedure: typeof query = (permission, handle) => query(permission, handle);

type ShopHandler<Args extends unknown[], Result> = (
  app: App,
  by: Caller,
  shop: Shop,
  ...args: Args
) => Result | PromiseLike<Result>;

/** A query whose first argument names a shop in which the actor has the permission. */
export function shopQuery<Args extends unknown[], Result>(permission: Permission, handle: ShopHandler<Args, Result>) {
  return query(permission, async (app, by, shopId: number, ...args: Args) =>
    handle(app, by, await by.shop(app.db, shopId, permission), ...args),
  );
}

/** The same for a mutation, under the shop's lock. */
export function shopMutation<Args extends unknown[], Result>(
  permission: Permission,
  handle: ShopHandler<Args, Result>,
) {
  return mutation(permission, async (app, by, shopId: number, ...args: Args) =>
    handle(app, by, await by.shop(app.db, shopId, permission, { lock: true }), ...args),
  );
}
