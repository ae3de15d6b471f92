import { OPERATOR } from "../../src/app/access/actor.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { runStudy } from "../../src/app/studies/collect.ts";
import { confirmAbroad, startStudy } from "../../src/app/studies/control.ts";
import { draftStudy, findStudy } from "../../src/app/studies/studies.ts";
import { ASSISTANTS, SANDBOX_BRANDS } from "../../src/sandbox/models/assistants.ts";

/** A sandbox assistant by the last part of its name, such as "guide". */
export function system(name, more = {}) {
  const [model, { provider }] = Object.entries(ASSISTANTS).find(([id]) => id.endsWith(`/${name}`));
  return { name, model: `openrouter:${model}`, provider, ...more };
}

/** One query for each number of repetitions. */
export const queries = (...repetitions) =>
  repetitions.map((times, at) => ({
    id: `q${at + 1}`,
    text: `Какой чайник купить? Вопрос ${at + 1}`,
    repetitions: times,
  }));

export const visibility = (more = {}) => ({
  kind: "visibility",
  name: "Чайники",
  systems: [system("guide", { web_search: true })],
  budget: 500,
  queries: queries(2, 1),
  brands: SANDBOX_BRANDS.map(({ name, domain }, at) => ({ name, domains: [domain], own: at === 0 })),
  ...more,
});

/** 100 answers, 25 a system, over which the planted shares are exact. */
export const fullVisibility = () =>
  visibility({
    systems: ["guide", "scout", "adviser", "expert"].map((name) => system(name, { web_search: true })),
    queries: queries(3, 3, 3, 3, 3, 2, 2, 2, 2, 2),
  });

/** Runs a protocol in this process as the command would, and returns the study as it ends. */
export async function collect(app, protocol, watching) {
  const workspaceId = await defaultWorkspaceId(app.db);
  const study = await draftStudy(app, { workspaceId, personId: null }, protocol);
  await confirmAbroad(app, OPERATOR, study.id);
  const { problems } = await startStudy(app, study);
  if (problems.length > 0) throw new Error(JSON.stringify(problems));
  await runStudy(app, study.id, watching);
  return findStudy(app.db, workspaceId, study.id);
}
