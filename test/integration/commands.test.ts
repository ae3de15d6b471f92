import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { startWildberries } from "../../src/sandbox/marketplaces/wildberries/server.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { jsonLines, otklik, spawnOtklik } from "../support/command.ts";
import { freshStore } from "../support/store.ts";

let wildberries;
let models;
let env;

beforeAll(async () => {
  wildberries = await startWildberries();
  models = await startModels();
  env = {
    ...(await freshStore()),
    WILDBERRIES_API_URL: wildberries.url,
    LLM_BASE_URL: models.ownUrl,
    LLM_MODEL: "simulated",
    POLL_INTERVAL_SECONDS: "1",
    HTTP_PORT: "0",
  };
});
afterAll(() => Promise.all([wildberries.close(), models.close()]));

const addShop = (name, token, ...flags) =>
  otklik(["shop", "add", "--name", name, "--marketplace", "wildberries", ...flags], { env, input: `${token}\n` });

it("a running service takes on a shop added beside it, and stops cleanly", { timeout: 120_000 }, async () => {
  const service = spawnOtklik(["start"], { env });
  onTestFinished(() => void service.child.kill("SIGKILL"));
  await expect.poll(() => service.stderr).toContain('"started"');
  const { port } = jsonLines(service.stderr).find((line) => line.port);
  expect((await fetch(`http://127.0.0.1:${port}/healthz`)).status).toBe(200);

  const shop = wildberries.openShop();
  const item = shop.addReview({ rating: 5, text: "Отличная кружка" });
  expect(await addShop("Дом", shop.token, "--mode", "auto", "--backlog", "all")).toMatchObject({ status: 0 });
  await expect.poll(() => item.replies).toHaveLength(1);

  const refusals = [
    [addShop("Дом 2", shop.token), "already connected"],
    [addShop("дом", wildberries.openShop().token), "already a shop named"],
    [addShop("Без прав", wildberries.openShop({ categories: ["content"] }).token), "Вопросы и отзывы"],
    [addShop("Пустой", ""), "standard input"],
    [otklik(["models", "set", "reply", "cloudru:vendor/foreign-model"], { env }), "not a known model"],
  ];
  for (const [run, cause] of refusals) {
    expect(await run).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  }

  expect((await otklik(["models"], { env })).stdout).toMatch(/^reply: own:simulated$/m);
  expect(jsonLines((await otklik(["shop", "list", "--json"], { env })).stdout)).toMatchObject([
    { name: "Дом", mode: "auto", replies: { published: 1 } },
  ]);

  service.child.kill("SIGTERM");
  expect(await service.ended).toMatchObject({ status: 0, stderr: expect.stringContaining('"stopped"') });
  expect(service.stdout).toMatch(new RegExp(`^Open http://localhost:${port}/sign-in#`));

  // With a shop in it, the installation's log must not be a way in.
  const again = spawnOtklik(["start"], { env });
  await expect.poll(() => again.stderr).toContain('"started"');
  again.child.kill("SIGTERM");
  expect(await again.ended).toMatchObject({ status: 0, stdout: "" });
  expect(service.stderr).not.toContain(shop.token);
});
