import { recentCalls } from "../../app/models/ledger.ts";
import { loadRoutes, setRoute } from "../../app/models/routes.ts";
import { toRoubles } from "../../domain/models/cost.ts";
import { chainFor, TASKS, type Task } from "../../domain/models/routing.ts";
import { withApp } from "../runtime.ts";

const LEDGER_DAYS = 30;

export function list(): Promise<void> {
  return withApp(async ({ db, gateway }) => {
    const [routes, calls] = await Promise.all([loadRoutes(db), recentCalls(db, LEDGER_DAYS)]);
    for (const task of TASKS) {
      const chain = chainFor(routes[task], gateway.models).map(({ id }) => id);
      const keyless = routes[task].filter((id) => !chain.includes(id));
      console.log(`${task}: ${chain.join(" → ") || "no model"}`);
      if (keyless.length > 0) console.log(`  left out for lack of a key: ${keyless.join(", ")}`);
      for (const { model, calls: made, failed, cost } of calls.filter((row) => row.task === task)) {
        console.log(
          `  ${model} in ${LEDGER_DAYS} days: ${made} calls, ${failed} failed, ${toRoubles(cost).toFixed(2)} ₽`,
        );
      }
    }
  });
}

export function set(task: Task, models: string[]): Promise<void> {
  return withApp(async (app) => {
    await setRoute(app, task, models);
    console.log(`${task}: ${models.join(" → ")}`);
    for (const id of models.filter((wanted) => !app.gateway.models.some((model) => model.id === wanted))) {
      console.error(`Warning: ${id} is left out until its provider has a key.`);
    }
  });
}
