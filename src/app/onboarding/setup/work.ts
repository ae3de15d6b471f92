import { and, eq, lte } from "drizzle-orm";
import { inSeconds, NOW } from "../../../db/database.ts";
import { members } from "../../../db/schema/people.ts";
import { setups } from "../../../db/schema/setups.ts";
import { may } from "../../../domain/people.ts";
import { backoff } from "../../../domain/time.ts";
import type { Member } from "../../access/rights.ts";
import type { App } from "../../app.ts";
import type { Work } from "../../work.ts";
import { checkToken } from "./check-token.ts";
import { dropSetup, isWorking, moveAndTell, type Setup, unchanged } from "./setups.ts";
import { Survey } from "./survey.ts";
import { afterSurvey, draftTrial } from "./trial-drafts.ts";

/** A person is watching, so an outage is waited out for seconds only. */
const RETRIES = 2;
const LONGEST_RETRY_SECONDS = 5;

const isDue = lte(setups.dueAt, NOW);

/** The slow steps of connecting a shop, and the dropping of abandoned setups. */
export function setupWork(app: App): Work {
  return {
    queue: "setup",
    concurrency: 8,
    due: () => app.db.select({ id: setups.id }).from(setups).where(isDue),
    run: (id) => advance(app, id),
  };
}

async function advance(app: App, id: number): Promise<void> {
  const { db } = app;
  while (!app.stopping.aborted) {
    const [due] = await db
      .select({ setup: setups, member: members })
      .from(setups)
      .innerJoin(members, eq(members.id, setups.personId))
      .where(and(eq(setups.id, id), isDue));
    if (!due) return;
    const { setup, member } = due;
    if (!isWorking(setup) || !may(member, "manage")) return void (await dropSetup(db, setup));

    const retrying = setup.tries < RETRIES;
    const done = await takeStep(app, setup, member, retrying).catch((err) => {
      if (!app.stopping.aborted) app.log.warn({ setupId: id, step: setup.step, err }, "a setup's step failed");
      return false;
    });
    if (app.stopping.aborted) return;
    if (!done && retrying) {
      const retry = { tries: setup.tries + 1, dueAt: inSeconds(backoff(setup.tries, LONGEST_RETRY_SECONDS)) };
      await db.update(setups).set(retry).where(unchanged(setup));
    } else if (!done) await moveAndTell(app, setup, { step: "stuck" });
  }
}

async function takeStep(app: App, setup: Setup, member: Member, retrying: boolean): Promise<boolean> {
  if (setup.step === "drafting") return draftTrial(app, setup, member, retrying);
  const token = app.vault.open(setup.sealedToken ?? "");
  if (setup.step === "checking") await checkToken(app, setup, token);
  else {
    const survey = new Survey(app, setup, token);
    await survey.count(retrying);
    await afterSurvey(app, setup, member, survey);
  }
  return true;
}
