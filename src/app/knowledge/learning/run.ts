// Has a model read a shop's groups of past answers. Each answer is vetted and stored in the transaction that records its
// cost, so a run that is cut off goes on where it was, and no model's answer is kept.

import { randomUUID } from "node:crypto";
import { and, eq, isNull, lte, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { z } from "zod";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { lockShop } from "../../../db/queries/lock-shop.ts";
import { type LearningEnd, learnedReplies, learningRuns } from "../../../db/schema/learning.ts";
import { replies } from "../../../db/schema/replies.ts";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import type { Group } from "../../../domain/learning/groups.ts";
import { batchesOf, MOST_GROUPS, OVERRUN } from "../../../domain/learning/plan.ts";
import type { Catalogue, Proposal } from "../../../domain/learning/proposal.ts";
import { vetted } from "../../../domain/learning/vet.ts";
import { learnPrompt } from "../../../domain/prompts/learn.ts";
import type { Ledger } from "../../../models/gateway.ts";
import { shopQuery } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { storedLedger } from "../../models/ledger.ts";
import { loadChains } from "../../models/routes.ts";
import { defineNotice, notify } from "../../notices/notices.ts";
import type { Work } from "../../work.ts";
import { isOneOfIds } from "../facts/open-conflicts.ts";
import { catalogueOf } from "./known.ts";
import { unreadGroups } from "./past-answers.ts";
import { storeProposals } from "./store-proposals.ts";

export const LEARNING_ENDED = defineNotice("learning_ended", z.object({ shopId: z.int() }), { urgent: true });

const LEASE_SECONDS = 30;
/** A run waits out an outage of the models for an hour. Turns that crash are counted too, since each may pay for a call. */
const OUTAGE = { tries: 12, seconds: 300 };
/** This many groups in a row with no usable answer show that the fault is the model's and not theirs. */
const MOST_UNUSABLE = 3;

/** One process's turn at a run. */
class Turn {
  private readonly holder = randomUUID();

  constructor(
    private readonly app: App,
    private readonly shop: Shop,
  ) {}

  private get isMine() {
    return and(eq(learningRuns.shopId, this.shop.id), eq(learningRuns.holder, this.holder));
  }

  private update(db: Db, values: PgUpdateSetSource<typeof learningRuns>) {
    return db.update(learningRuns).set(values).where(this.isMine).returning();
  }

  async take(): Promise<void> {
    const { db, log } = this.app;
    const [run] = await db
      .update(learningRuns)
      .set({ holder: this.holder, dueAt: inSeconds(LEASE_SECONDS), tries: sql`${learningRuns.tries} + 1` })
      .where(and(eq(learningRuns.shopId, this.shop.id), lte(learningRuns.dueAt, NOW)))
      .returning();
    if (!run) return;
    const renew = () =>
      this.update(db, { dueAt: inSeconds(LEASE_SECONDS) }).catch((err) => log.warn({ err }, "a lease was not renewed"));
    const renewal = setInterval(renew, (LEASE_SECONDS * 1000) / 3);
    try {
      await this.end(run.tries > OUTAGE.tries ? "no_model" : await this.readAll(MOST_GROUPS - run.groupsRead));
    } catch (error) {
      if (!this.app.stopping.aborted) throw error;
      await this.update(db, { holder: null, dueAt: NOW, tries: 0 });
    } finally {
      clearInterval(renewal);
    }
  }

  private async readAll(most: number): Promise<LearningEnd | "outage"> {
    const { db, stopping } = this.app;
    const batches = batchesOf((await unreadGroups(db, this.shop, stopping, most)).groups);
    const catalogue = await catalogueOf(db, this.shop.id);
    let unusable: Group[] = [];
    for (let batch = batches.shift(); batch; batch = batches.shift()) {
      stopping.throwIfAborted();
      const result = await this.read(batch, catalogue);
      if (result.ok) {
        await db.transaction((tx) => this.markRead(tx, unusable));
        unusable = [];
      } else if (result.cause === "over_budget") return (await this.maySpend()) ? "over_budget" : "over_price";
      else if (result.cause !== "unusable") return result.cause;
      // A model may refuse one text, which must not cost the others their turn.
      else if (batch.length > 1) batches.unshift(...batch.map((group) => [group]));
      else if (unusable.push(...batch) >= MOST_UNUSABLE) return "no_model";
    }
    await db.transaction((tx) => this.markRead(tx, unusable));
    return "done";
  }

  /** False too once the shop is deleted, or another process has taken the run over. */
  private async maySpend(): Promise<boolean> {
    const [run] = await this.app.db
      .select({ price: learningRuns.price, spent: learningRuns.spent })
      .from(learningRuns)
      .innerJoin(shops, eq(shops.id, learningRuns.shopId))
      .where(and(this.isMine, isNull(shops.deletedBy)));
    return run !== undefined && run.spent <= run.price * OVERRUN;
  }

  private async read(batch: readonly Group[], catalogue: Catalogue) {
    const { app, shop } = this;
    const prompt = learnPrompt(batch);
    const payer = { workspaceId: shop.workspaceId, shopId: shop.id, purpose: "replies" } as const;
    let found: Proposal[] | undefined;
    const stored = storedLedger(app.db, payer, async (tx, { cost }) => {
      if (!(await lockShop(tx, shop.id))) return;
      const added = await storeProposals(tx, { shopId: shop.id, origin: "history" }, found ?? [], catalogue);
      if (found) await this.markRead(tx, batch);
      await tx
        .update(learningRuns)
        .set({ spent: sql`${learningRuns.spent} + ${cost}`, proposed: sql`${learningRuns.proposed} + ${added.length}` })
        .where(eq(learningRuns.shopId, shop.id));
    });
    const ledger: Ledger = {
      ...stored,
      overBudget: async () => !(await this.maySpend()) || Boolean(await stored.overBudget?.()),
      async open(call) {
        // The hash is never looked up, and would outlive the buyers' words that it was made from.
        const close = await stored.open({ ...call, promptHash: "" });
        return (result) => {
          const entries = result.outcome === "ok" ? prompt.read(result.text) : undefined;
          found = entries && vetted(entries, batch, shop.marketplace);
          return close(result);
        };
      },
    };
    return app.gateway.router(await loadChains(app), ledger, { background: true })(prompt);
  }

  private async markRead(tx: Db, groups: readonly Group[]): Promise<void> {
    if (groups.length === 0) return;
    const ids = groups.flatMap(({ answers }) => answers.map(({ id }) => id));
    await tx.execute(sql`insert into ${learnedReplies} (reply_id)
      select id from ${replies} where ${isOneOfIds(replies.id, ids)} on conflict do nothing`);
    await this.update(tx, { groupsRead: sql`${learningRuns.groupsRead} + ${groups.length}`, tries: 1 });
  }

  private async end(ending: LearningEnd | "outage"): Promise<void> {
    const next = ending === "outage" ? { dueAt: inSeconds(OUTAGE.seconds) } : { dueAt: null, ending };
    await this.app.db.transaction(async (tx) => {
      const [run] = await this.update(tx, { ...next, holder: null });
      if (run?.ending && run.personId !== null)
        await notify(tx, [run.personId], LEARNING_ENDED, { shopId: run.shopId });
    });
  }
}

export function learningWork(app: App): Work {
  return {
    queue: "learn",
    everySeconds: 5,
    concurrency: 2,
    due: () => app.db.select({ id: learningRuns.shopId }).from(learningRuns).where(lte(learningRuns.dueAt, NOW)),
    async run(shopId) {
      const [shop] = await app.db
        .select()
        .from(shops)
        .where(and(eq(shops.id, shopId), isNull(shops.deletedBy)));
      if (shop) await new Turn(app, shop).take();
    },
  };
}

/** Works on the shop's run in this process, unless another is doing so. The command line may have no worker beside it. */
export const learnNow = shopQuery("operate", (app, _, shop) => new Turn(app, shop).take());
