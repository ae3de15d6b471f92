import type { SQL } from "drizzle-orm";
import { and, eq, isNull, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { shops } from "../../db/schema/shops.ts";
import type { Permission } from "../../domain/people.ts";
import { may } from "../../domain/people.ts";
import type { Actor } from "./actor.ts";
import { Forbidden } from "./actor.ts";
import type { Shop, ZonedMember } from "./rights.ts";
import { shopsOf } from "./rights.ts";

/** An actor with their rights as the store has them now. */
export class Caller implements Actor {
  /** Null for the command line. */
  readonly personId: number | null;

  constructor(
    readonly workspaceId: number,
    readonly person?: ZonedMember,
  ) {
    this.personId = person?.id ?? null;
  }

  /** For what only a person can have, such as a place in the queue. Refuses the command line. */
  get member(): ZonedMember {
    if (!this.person) throw new Forbidden();
    return this.person;
  }

  may(permission: Permission): boolean {
    return !this.person || may(this.person, permission);
  }

  /** The condition on `shops` for those in which they have this permission. */
  shops(permission: Permission): SQL {
    if (this.person) return shopsOf(this.person.id, permission);
    return sql`(${eq(shops.workspaceId, this.workspaceId)} and ${isNull(shops.deletedBy)})`;
  }

  /** Throws `Forbidden`. With `lock`, the shop stays as it is until `db`'s transaction ends. */
  async shop(db: Db, shopId: number, permission: Permission, { lock = false } = {}): Promise<Shop> {
    const found = db
      .select()
      .from(shops)
      .where(and(eq(shops.id, shopId), this.shops(permission)));
    const [shop] = await (lock ? found.for("no key update") : found);
    if (!shop) throw new Forbidden();
    return shop;
  }
}
