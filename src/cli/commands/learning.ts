import { setTimeout as pause } from "node:timers/promises";
import { compact, uniq } from "es-toolkit";
import { OPERATOR, unlessForbidden } from "../../app/access/actor.ts";
import type { Backend } from "../../app/app.ts";
import { acceptProposal, declineProposal } from "../../app/knowledge/learning/decide.ts";
import { listProposals, type ProposalView, proposalView } from "../../app/knowledge/learning/proposal-views.ts";
import { learnNow } from "../../app/knowledge/learning/run.ts";
import { learningOf, quoteLearning, startLearning } from "../../app/knowledge/learning/start.ts";
import { ownShops, shopNamed } from "../../app/shops/find-shop.ts";
import { toRoubles } from "../../domain/models/cost.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { UserError } from "../../domain/user-error.ts";
import { withApp } from "../../service/runtime.ts";
import { en } from "../../wording/en/index.ts";
import { frequencyText, proposalTitle, quoteLines, runLines, whyNotDecided } from "../../wording/learning.ts";
import { print, printJson } from "../output.ts";

const PAGE = 200;
const FOLLOW_MS = 1000;

/** Works on the run, or waits while a worker does, until it ends or the models are found to be down. */
async function finishRun(app: Backend, shopId: number) {
  for (;;) {
    await learnNow(app, OPERATOR, shopId);
    const { run, waiting } = await learningOf(app, OPERATOR, shopId);
    if (!run) throw new TypeError("A run that was started has no row");
    if (run.ending || (run.tries > 0 && run.holder === null)) return { run, waiting };
    await pause(FOLLOW_MS);
  }
}

export function learn({ shop, yes, json }: { shop: string; yes?: boolean; json?: boolean }): Promise<void> {
  return withApp(async (app) => {
    const { id } = await shopNamed(app, OPERATOR, shop);
    const quote = await quoteLearning(app, OPERATOR, id);
    if (quote.refused && !(quote.refused === "running" && yes)) {
      const hint = quote.refused === "running" ? " Add --yes to see that run to its end." : "";
      throw new UserError(en.learning.refusals[quote.refused] + hint);
    }
    let counts = {};
    if (!quote.refused) {
      const { answers, useful, groups, left, price } = quote;
      counts = { answers, useful, groups, groups_left: left, price: toRoubles(price) };
      if (!json) print(...quoteLines(en, quote));
      if (!yes || groups === 0) {
        if (json) printJson({ ...counts, status: "not_started" });
        else if (groups > 0) print("Nothing has been paid. Add --yes to start.");
        return;
      }
      const { refused } = await startLearning(app, OPERATOR, id, quote);
      if (refused) throw new UserError(en.learning.refusals[refused]);
    }

    const { run, waiting } = await finishRun(app, id);
    const { ending, price, spent, proposed } = run;
    if (ending !== "done") process.exitCode = 1;
    if (json) {
      const cost = { price: toRoubles(price), spent: toRoubles(spent) };
      return printJson({ ...counts, ...cost, status: ending ?? "outage", proposed, waiting });
    }
    print(...runLines(en, run));
    if (!ending) print("With no worker running, give this command again then.");
    if (waiting > 0) print(`${en.learning.waiting(`${waiting}`)} \`otklik knowledge proposals\` shows them.`);
  });
}

type Source = ProposalView["sources"][number];

function asJson({ id, shop, origin, kind, wide, productIds, topic, question, answer, asked, ...view }: ProposalView) {
  const source = ({ writtenAt, buyer, reply }: Source) => ({ date: writtenAt, buyer, reply });
  const { brand = null, category = null } = wide ?? {};
  return {
    ...{ id, shop, origin, kind, skus: wide ? [] : productIds, brand, category, topic, question, text: answer, asked },
    sources: view.sources.map(source),
    outdated: view.outdated ? source(view.outdated) : null,
  };
}

function asLines(view: ProposalView): string[] {
  const source = ({ writtenAt, buyer, reply }: Source) =>
    `    ${writtenAt.toISOString().slice(0, 10)} ${oneLine(buyer, 80)} → ${oneLine(reply, 200)}`;
  return compact([
    `${view.id}. ${proposalTitle(en, view)} · ${view.shop}`,
    view.topic && `  ${en.learning.topic(view.topic)}`,
    view.question && `  ${view.question}`,
    `  ${view.answer}`,
    `  ${frequencyText(en, view)}`,
    ...view.sources.map(source),
    ...(view.outdated ? [`  ${en.learning.outdated}`, source(view.outdated)] : []),
  ]);
}

export function proposals({ shop, json }: { shop?: string; json?: boolean }): Promise<void> {
  return withApp(async (app) => {
    let shown = 0;
    for (const { id } of shop === undefined ? await ownShops(app, OPERATOR) : [await shopNamed(app, OPERATOR, shop)]) {
      let after: ProposalView | undefined;
      do {
        const page = await listProposals(app, OPERATOR, id, { limit: PAGE, after });
        for (const view of page.proposals) json ? printJson(asJson(view)) : print(...asLines(view), "");
        shown += page.proposals.length;
        after = page.proposals[PAGE - 1];
      } while (after);
    }
    if (shown === 0 && !json) print("No proposal waits. `otklik knowledge learn` makes them from past answers.");
  });
}

export function decide(verb: "accept" | "decline", given: number[], { json }: { json?: boolean }): Promise<void> {
  const [act, done] = verb === "accept" ? [acceptProposal, "accepted"] : [declineProposal, "declined"];
  const ids = uniq(given);
  return withApp(async (app) => {
    for (const id of ids) {
      if (await proposalView(app, OPERATOR, id).catch(unlessForbidden)) continue;
      throw new UserError(
        `There is no proposal ${id}, so nothing was ${done}. \`otklik knowledge proposals\` shows them.`,
      );
    }
    for (const id of ids) {
      const outcome = await act(app, OPERATOR, { id });
      const { entryIds = [], contradicts = false } = outcome.refused ? {} : outcome;
      if (outcome.refused) process.exitCode = 1;
      if (json)
        printJson({
          id,
          status: outcome.refused ? "refused" : done,
          cause: outcome.refused ?? null,
          entries: entryIds,
          contradicts,
        });
      else print(`${id}: ${whyNotDecided(en, outcome) ?? (contradicts ? en.learning.contradicts : done)}`);
    }
  });
}
