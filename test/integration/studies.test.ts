import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { parse } from "csv-parse/sync";
import { eq, sql } from "drizzle-orm";
import { beforeAll, describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { saveDefinitions } from "../../src/app/analytics/analyst/definitions.ts";
import { addCoverage, storeLines } from "../../src/app/analytics/sales/store.ts";
import { codeVersion } from "../../src/app/studies/code-version.ts";
import { decisionSheet, importDecisions } from "../../src/app/studies/decision-sheet.ts";
import { decide, recordOf } from "../../src/app/studies/decisions.ts";
import { freezeStudy, rebuildFrozen, sha256 } from "../../src/app/studies/freeze.ts";
import { resultsOf } from "../../src/app/studies/results.ts";
import { studyDecisions, studyFreezes } from "../../src/db/schema/study-decisions.ts";
import { trialCalls } from "../../src/db/schema/trials.ts";
import { DEFAULT_DEFINITIONS } from "../../src/domain/metrics/choices.ts";
import { ASSISTANTS, SANDBOX_BRANDS } from "../../src/sandbox/models/assistants.ts";
import { toCsv } from "../../src/tables/table-writer.ts";
import { scratchPath } from "../app/files/scratch.ts";
import { labels } from "../support/chat.ts";
import { useRig } from "../support/rig.ts";
import { sale } from "../support/sales.ts";
import { collect, fullVisibility } from "../support/studies.ts";

const rig = useRig({ env: { STUDY_MODELS: "sim-north/guide,sim-north/hasty,sim-south/careful" }, openrouter: true });

describe("a visibility study of 4 systems and 10 queries", () => {
  let study;
  beforeAll(async () => {
    study = await collect(rig.app, fullVisibility());
  });
  const results = () => resultsOf(rig.app.db, study);

  /** Exports the sheet, lets `fill` write in its rows, and saves it as a spreadsheet would. */
  async function filledSheet(fill) {
    const rows = parse(await toCsv(decisionSheet(study, await recordOf(rig.app.db, study))), {
      delimiter: ";",
      bom: true,
      columns: true,
    });
    for (const [at, row] of rows.entries()) fill(row, at);
    const path = await scratchPath("decisions.csv");
    const line = (cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",");
    await writeFile(path, [Object.keys(rows[0]), ...rows.map(Object.values)].map(line).join("\r\n"));
    return { path, rows };
  }
  const imported = ({ path }) => importDecisions(rig.app, OPERATOR, study.id, path, "Нина");

  it("gives 100 answers, 80 pairs and 40 cells, recovers the planted shares, and is provisional", async () => {
    const { figures, provisional, simulated } = await results();
    expect([figures.answers, figures.stability.pairs, figures.stability.cells, provisional, simulated]).toEqual([
      100,
      80,
      40,
      true,
      true,
    ]);
    for (const { system, brand, recommended } of figures.by_system) {
      const [, { shares }] = Object.entries(ASSISTANTS).find(([id]) => id.endsWith(`/${system}`));
      expect(recommended).toEqual({
        count: shares[SANDBOX_BRANDS.findIndex(({ name }) => name === brand)] / 4,
        of: 25,
      });
    }
    await expect(freezeStudy(rig.app, OPERATOR, study.id, "1.0")).rejects.toThrow("provisional");
  });

  it("is decided by a round trip through multi-line cells that begin with #, all or nothing, and only once", async () => {
    const before = await results();
    const { key } = before.record.find(
      ({ reading, items }) => reading.heldOut && items.some(({ item, standing }) => item === "Borvik" && standing.rank),
    );
    const decision = (row) =>
      !row.brand ? "" : row.run === `r${key}` && row.brand === "Borvik" ? "Neutral mention" : "OK";
    const bad = await filledSheet((row, at) => Object.assign(row, { decision: at === 5 ? "maybe" : decision(row) }));
    await expect(imported(bad)).rejects.toThrow(/line \d+: the decision must be ok, or one of/);
    const misspelt = await filledSheet((row) => Object.assign(row, { decision: "ok", brand: "Borvik." }));
    await expect(imported(misspelt)).rejects.toThrow('the study has no brand "Borvik."');
    expect((await results()).review.decided).toBe(0);

    const sheet = await filledSheet((row) => Object.assign(row, { decision: decision(row) }));
    expect(sheet.rows[0].answer).toMatch(/^## .*\n/);
    expect([await imported(sheet), await imported(sheet)]).toEqual([before.review.open, 0]);
    const { provisional, review, figures } = await results();
    expect([provisional, review.changed.count]).toEqual([false, 1]);
    expect(review.changed.of).toBeLessThan(review.decided / 2);
    expect(figures.by_brand[1].recommended.count).toBe(before.figures.by_brand[1].recommended.count - 1);
  });

  it("keeps decisions append-only, and takes a correction only in place of the row that stands", async () => {
    const { db } = rig.app;
    const refused = (statement) =>
      expect(statement).rejects.toMatchObject({ cause: { message: expect.stringContaining("append-only") } });
    await refused(db.update(studyDecisions).set({ verdict: "uncertain" }));
    await refused(db.delete(studyDecisions));
    await refused(db.execute(sql`truncate study_decisions`));

    const [first, other] = await db.select().from(studyDecisions).orderBy(studyDecisions.id).limit(2);
    const stale = await filledSheet(
      (row, at) => at === 0 && Object.assign(row, { decision: "not_mentioned", rank: "" }),
    );
    const untouched = await filledSheet(() => {});
    const { id: _, ...correction } = { ...first, verdict: "uncertain", rank: null };
    await expect(db.insert(studyDecisions).values({ ...correction, replaces: other.id })).rejects.toThrow();
    await expect(decide(db, study, [{ ...correction, replaces: null }], null)).rejects.toThrow("somebody has decided");
    expect(await decide(db, study, [{ ...correction, replaces: first.id }], null)).toBe(1);
    await expect(imported(stale)).rejects.toThrow("line 2: somebody has decided this since the export");
    expect(await imported(untouched)).toBe(0);
  });

  it("freezes to a CSV that is rebuilt byte for byte after later corrections, and not after tampering", async () => {
    const { db } = rig.app;
    const { freeze, bytes } = await freezeStudy(rig.app, OPERATOR, study.id, "1.0+abc");
    const rows = parse(bytes, { bom: true, columns: true });
    expect([sha256(bytes), new Set(rows.map(({ run }) => run)).size, rows[0].code_version]).toEqual([
      freeze.sha256,
      100,
      "1.0+abc",
    ]);
    const { record, figures } = await results();
    const counted = rows.filter(({ brand, decided }) => brand === "Тепломир" && decided.includes("recommend"));
    expect(counted).toHaveLength(figures.by_brand[0].recommended.count);
    const { text } = record.find(({ key }) => key === counted[0].run);
    expect(text.slice(...counted[0].spans.split("-"))).toBe("Тепломир");

    const { decision } = record[3].items[0];
    await decide(db, study, [{ ...decision, verdict: "not_mentioned", rank: null, replaces: decision.id }], null);
    expect((await results()).frozen.current).toBe(false);
    expect((await rebuildFrozen(rig.app, OPERATOR, study.id, freeze)).equals(bytes)).toBe(true);
    await expect(db.delete(studyFreezes)).rejects.toThrow();
    await db.update(trialCalls).set({ text: "Берите Тепломир" }).where(eq(trialCalls.key, record[0].key));
    expect(sha256(await rebuildFrozen(rig.app, OPERATOR, study.id, freeze))).not.toBe(freeze.sha256);
  });
});

it("names the code by its source or its commit, and refuses a checkout with uncommitted changes", async () => {
  const root = dirname(await scratchPath("package.json"));
  const save = (name, text) => writeFile(join(root, name), text);
  const git = (...args) =>
    execFileSync("git", ["-C", root, "-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      stdio: "pipe",
    });
  await mkdir(join(root, "src"));
  await Promise.all([save("package.json", '{"version":"1.2.3"}'), save("src/a.ts", "1")]);
  const installed = await codeVersion(root);
  await save("src/a.ts", "2");
  expect(await codeVersion(root)).not.toBe(installed);

  for (const args of [["init"], ["add", "."], ["commit", "-m", "one"]]) git(...args);
  await save("protocol.json", "{}");
  expect(await codeVersion(root)).toBe(`1.2.3+${git("rev-parse", "HEAD").toString().trim()}`);
  await save("src/b.ts", "3");
  await expect(codeVersion(root)).rejects.toThrow("uncommitted changes");
});

it("one product: from an unanswered question to a fact, a card gap, the analyst, and both studies", async () => {
  const { admin, app } = rig;
  const shop = await rig.openShop("auto");
  const characteristics = { Мощность: "2200 Вт", Объём: "1,7 л" };
  const { id: productId } = shop.addProduct({ title: "Чайник Тепломир", characteristics });

  const asked = shop.addQuestion({ productId, text: "Внутри он стальной?" });
  await admin.tap(await admin.message("Чайник", "Внутри он стальной?"), "Ответить");
  const preview = await admin.say("Здравствуйте! Да, колба из нержавеющей стали.", "Ваш текст");
  await admin.press(
    await admin.press(preview, "Опубликовать", "Запомнить этот ответ?"),
    "для этого товара",
    "Запомнено",
  );
  const later = shop.addQuestion({ productId, text: "Подскажите, а внутри сталь?" });
  for (const question of [asked, later]) await rig.reaches(question, "published");
  expect(later.replies[0].text).toContain("нержавеющей стали");

  await storeLines(app.db, shop.id, [sale("1", { sku: productId, product: "Чайник Тепломир", paid: 777_700 })]);
  for (const kind of ["sale", "return"])
    await addCoverage(app.db, shop.id, kind, [{ from: "2026-03-01", to: "2026-03-31" }]);
  await saveDefinitions(app.db, (await rig.hire("analyst")).workspaceId, DEFAULT_DEFINITIONS, null);
  await admin.say("Пробелы в карточках по товарам за всё время", "Чайник Тепломир: 2");
  await admin.say("а выручка?", "Чайник Тепломир: 7\u00a0777");

  // An analyst sets a study up, and nothing leaves the country until the owner agrees.
  const analyst = await rig.hire("analyst");
  await analyst.press(await analyst.say("/study", "Видимость"), "Видимость", "Пришлите бренды");
  await analyst.say("Тепломир, teplomir.example\nBorvik", "Пришлите вопросы");
  const quote = await analyst.say("Какой чайник купить?", "Ответов: 3", "уйдут за границу");
  const { calls } = rig.models.openrouter;
  calls.length = 0;
  await analyst.press(quote, "Отправить владельцу", "Ждёт согласия");
  const request = await admin.message("Ждёт согласия", "Какой чайник купить?");
  expect(calls).toEqual([]);
  await admin.press(request, "Согласен");
  const report = await analyst.message(
    "ПРЕДВАРИТЕЛЬНО",
    "ИМИТАЦИЯ",
    "⭐ Тепломир: советуют",
    "не ответы в приложениях",
  );
  expect(analyst.messages().at(-2).document.bytes.toString()).toContain("<img");

  let card = await analyst.press(report, "Проверить разметку", "Осталось ответов: 3");
  const roles = await analyst.press(card, "Borvik", "Что ответ делает");
  card = await analyst.press(roles, "отговаривает", "Осталось ответов");
  expect(labels(card)).toContain("✔️ Borvik: отговаривает");
  for (const left of ["Осталось ответов: 2", "Осталось ответов: 1", "Ответы собраны"])
    card = await analyst.press(card, "Остальное верно", left);
  await admin.say("Советуют ли нас ИИ-помощники?", "решено", "Borvik: советуют 67% (2 из 3)");

  const products = await admin.press(await admin.say("/study", "Видимость"), "Тест порядка", "Какой ваш товар");
  await admin.press(products, "Чайник Тепломир", "конкурентов", "Мощность:");
  await admin.say("Чайник Borvik\nМощность: лучшая в мире", "Это реклама");
  await admin.say("Чайник Borvik\nМощность: 1800 Вт\nОбъём: 1,5 л\nКолба: сталь", "Что ищет покупатель");
  let systems = await admin.say("Нужен стальной чайник", "Кого спрашивать");
  for (const name of ["hasty", "careful", "guide"]) systems = await admin.press(systems, name, "Кого спрашивать");
  await admin.press(systems, "Согласен");
  await admin.message(
    "hasty: выбор зависит от места",
    "careful: в рамках этого плана выбор от места не зависит",
    "Добавьте в карточку: Колба",
  );
  expect(calls.length).toBeGreaterThan(40);
  const abroad = JSON.stringify(calls);
  expect([abroad.includes("2200 Вт"), /нержавеющей|стальной\?|7777/.test(abroad)]).toEqual([true, false]);
});
