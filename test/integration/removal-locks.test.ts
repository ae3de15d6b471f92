import { eq, sql } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { MEMBERSHIP_CHANGED, removeMember, seenMembership } from "../../src/app/access/memberships.ts";
import { findMember } from "../../src/app/access/rights.ts";
import { notify } from "../../src/app/notices/notices.ts";
import { applyEvent, lockReply } from "../../src/db/queries/apply-event.ts";
import { asks } from "../../src/db/schema/analyst.ts";
import { previews } from "../../src/db/schema/inbox.ts";
import { auditEvents } from "../../src/db/schema/replies.ts";
import { useRig } from "../support/rig.ts";
import { onServers } from "../support/store.ts";

// The embedded store has one session, so nothing there can deadlock.
describe.runIf(onServers)("removing a member", () => {
  const rig = useRig();

  async function remove({ personId: id }, by = rig.admin) {
    const [owner, member] = await Promise.all([by.personId, id].map((one) => findMember(rig.app.db, one)));
    return () => removeMember(rig.app, { personId: owner.id }, { personId: id, seen: seenMembership(member) });
  }

  /** Begins the removal between two steps of another transaction, which goes on once the removal waits or has ended. */
  async function between(person, first, second) {
    const { db } = rig.app;
    const begin = await remove(person);
    let removal;
    let ended = false;
    await db.transaction(async (tx) => {
      await first(tx);
      const [{ pid }] = await tx.execute(sql`select pg_backend_pid() as pid`);
      removal = begin().finally(() => {
        ended = true;
      });
      const blocked = () => db.execute(sql`select from pg_stat_activity where ${pid} = any(pg_blocking_pids(pid))`);
      await expect.poll(async () => ended || (await blocked()).length > 0, { interval: 5 }).toBe(true);
      await second(tx);
    });
    expect(await removal).toBe("done");
    await person.message("доступ к боту закрыт");
  }

  it("while a worker changes a reply that they asked for fails neither, and shows them no more of it", async () => {
    const olga = await rig.hire("manager");
    const item = (await rig.openShop("review")).addReview({ rating: 2, text: "Скол" });
    await olga.press(await olga.message("Скол"), "Изменить", "Напишите");
    const card = await olga.say("Нам жаль, что так вышло.", "Скол", "Нам жаль");
    await rig.delivered();
    const { id } = await rig.replyTo(item);
    let reply;
    await between(
      olga,
      async (tx) => {
        reply = await lockReply(tx, id);
      },
      (tx) => applyEvent(tx, reply, { type: "withdrawn" }),
    );
    await rig.delivered();
    // The state is no proof, since the next poll finds the review again.
    expect(await rig.app.db.$count(auditEvents, eq(auditEvents.event, "withdrawn"))).toBe(1);
    expect(olga.messages().find((one) => one.id === card.id)).toEqual(card);
  });

  it.each([
    ["owes them a notice", (tx, id) => notify(tx, [id], MEMBERSHIP_CHANGED, { by: "Вера" })],
    ["stores another row of theirs", (tx, id) => tx.insert(previews).values({ personId: id, drafts: [] })],
  ])("while work holds a row of theirs and then %s fails neither", async (_, next) => {
    const olga = await rig.hire("analyst");
    const answered = {
      workspaceId: olga.workspaceId,
      personId: olga.personId,
      question: "",
      outcome: { kind: "failed" },
    };
    await rig.app.db.insert(asks).values(answered);
    await between(
      olga,
      (tx) => tx.update(asks).set({ question: "?" }).where(eq(asks.personId, olga.personId)),
      (tx) => next(tx, olga.personId),
    );
    expect(await rig.app.db.$count(asks)).toBe(0);
  });

  it("leaves one of two owners who remove each other at once", async () => {
    const [olga, petr] = [await rig.hire("owner"), await rig.hire("owner")];
    const removals = [await remove(olga, petr), await remove(petr, olga)];
    expect((await Promise.all(removals.map((begin) => begin()))).sort()).toEqual(["done", "not_yours"]);
  });
});
