import { and, asc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { type Setup, setups } from "../../../db/schema/setups.ts";
import { SETUP_LIMITS, WORKING_STEPS } from "../../../domain/setup/steps.ts";
import { DAY } from "../../../domain/time.ts";
import type { Access, TokenNote } from "../../../domain/tokens.ts";
import type { Caller } from "../../access/caller.ts";
import { mutation, query } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { defineNotice, notify } from "../../notices/notices.ts";

export type { Setup };

const asked = { urgent: true };
const ofSetup = z.object({ setupId: z.int() });
export const SETUP_STEP = defineNotice("setup_step", ofSetup, asked);
export const TOKEN_ACCEPTED = defineNotice("token_accepted", ofSetup, asked);
export const TRIAL_PART = defineNotice("trial_part", ofSetup.extend({ part: z.int() }), asked);
export const TOKEN_REPLACED = defineNotice(
  "token_replaced",
  z.object({ shopId: z.int(), warnings: z.array(z.custom<TokenNote>((note) => typeof note === "string")) }),
  asked,
);

export const abandonedAt = () => inSeconds(SETUP_LIMITS.keptDays * DAY);

export const isWorking = ({ step }: Pick<Setup, "step">) => WORKING_STEPS.some((working) => working === step);

/** A setup is its starter's alone, and only while they are an owner. */
export const setupFor = query("manage", async ({ db }, { member }, setupId: number) => {
  const [setup] = await db
    .select()
    .from(setups)
    .where(and(eq(setups.id, setupId), eq(setups.personId, member.id)));
  return setup;
});

/** The shops that a person has begun to connect. */
export const unfinishedSetups = query("manage", ({ db }, { member }) => {
  return db
    .select()
    .from(setups)
    .where(and(eq(setups.personId, member.id), eq(setups.renewal, false)))
    .orderBy(asc(setups.id));
});

/** The condition for this very state of a setup. */
export const unchanged = ({ id, version }: Setup) => and(eq(setups.id, id), eq(setups.version, version));

export type Changes = Partial<Omit<Setup, "id" | "version" | "dueAt">>;

/** Takes a setup to its next step. Undefined if it has been cancelled or has moved on since it was read. */
export async function move(db: Db, setup: Setup, changes: Changes): Promise<Setup | undefined> {
  const dueAt = isWorking({ ...setup, ...changes }) ? NOW : abandonedAt();
  const [moved] = await db
    .update(setups)
    .set({ tries: 0, ...changes, dueAt, version: sql`${setups.version} + 1` })
    .where(unchanged(setup))
    .returning();
  return moved;
}

/** As `move`, and owes the person the new step's screen. */
export function moveAndTell({ db }: App, setup: Setup, changes: Changes): Promise<void> {
  return db.transaction(async (tx) => {
    if (await move(tx, setup, changes)) await notify(tx, [setup.personId], SETUP_STEP, { setupId: setup.id });
  });
}

/** Drops a setup with its token and its trial. False if it had moved on. */
export async function dropSetup(db: Db, setup: Setup): Promise<boolean> {
  const dropped = await db.delete(setups).where(unchanged(setup)).returning({ id: setups.id });

  return dropped.length > 0;
}

export function accessOf(of: Pick<Setup, "accountId" | "tokenExpiresAt" | "canPublish" | "warnings">): Access {
  const { accountId, tokenExpiresAt, canPublish, warnings } = of;
  return { accountId: accountId ?? "", expiresAt: tokenExpiresAt, canPublish, warnings };
}

/** A mutation of one of the actor's setups. Undefined when it is not theirs, or is gone. */
export function setupMutation<Args extends unknown[], Result>(
  change: (app: App, by: Caller, setup: Setup, ...args: Args) => Promise<Result>,
) {
  return mutation("manage", async (app, by, setupId: number, ...args: Args) => {
    const [setup] = await app.db
      .select()
      .from(setups)
      .where(and(eq(setups.id, setupId), eq(setups.personId, by.member.id)))
      .for("update");
    return setup && change(app, by, setup, ...args);
  });
}
