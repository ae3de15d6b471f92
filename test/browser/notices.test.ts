import { eq } from "drizzle-orm";
import { expect, it } from "vitest";
import { tellOfServer } from "../../src/app/operations/monitoring/server-troubles.ts";
import { raiseAlert } from "../../src/db/queries/alerts.ts";
import { mailboxes } from "../../src/db/schema/mail.ts";
import { telegramAccounts } from "../../src/db/schema/people.ts";
import { subscriptions } from "../../src/db/schema/reports.ts";
import { useRig } from "../support/rig.ts";
import { useSmtp } from "../support/smtp.ts";
import { originOf, WEB } from "../support/web.ts";
import { DESKTOP, inspect, PHONE, signedIn } from "./pages.ts";

const smtp = await useSmtp();
const rig = useRig({ env: { ...WEB.env, ...smtp.settings } });

let page;
const button = (name) => page.getByRole("button", { name });
const rowOf = async (table, { personId }) =>
  (await rig.app.db.select().from(table).where(eq(table.personId, personId)))[0];

async function open(device, person) {
  page = await signedIn(rig, device, person);
  await page.goto(`${originOf(rig)}/notices`);
}

it("an owner sees their alarms, confirms an address, chooses what is mailed and hides buyers' words", async () => {
  const shop = await rig.openShop("review");
  await raiseAlert(rig.app.db, shop.id, "retired");
  await tellOfServer(rig.app.db, { trouble: "backup_failed", why: "ENOSPC" });
  await open({ ...DESKTOP, viewport: { width: 1280, height: 1300 } }, rig.admin);
  await page.getByText("ENOSPC").waitFor();

  await page.getByLabel("Адрес почты").fill("vera@example.test");
  await page.keyboard.press("Enter");
  await page.getByLabel("Код из письма").waitFor();
  const code = smtp.codeFor("vera@example.test");
  await page.getByLabel("Код из письма").fill(code === "000000" ? "000001" : "000000");
  await page.keyboard.press("Enter");
  await page.getByText("Код не подходит").waitFor();
  await inspect(page, "notices-code");
  await page.getByLabel("Код из письма").fill(code);
  await button("Подтвердить").click();

  await page.getByLabel(/^Срочное/).click();
  await page.getByLabel("Тихие часы для писем").click();
  await page.getByLabel("До", { exact: true }).selectOption("7");
  await page.getByLabel("Время", { exact: true }).selectOption("10");
  await expect.poll(() => rowOf(mailboxes, rig.admin)).toMatchObject({ urgent: true, quietFrom: 22, quietUntil: 7 });
  await expect.poll(() => rowOf(subscriptions, rig.admin)).toMatchObject({ hour: 10 });
  await inspect(page, "notices");

  await button("Скрыть из Telegram").click();
  await page.getByRole("dialog").getByRole("button", { name: "Скрыть из Telegram" }).click();
  await page.getByText(/^Скрыты\./).waitFor();
  const review = await rig.reaches(shop.addReview({ rating: 2, text: "Не греет" }), "awaiting_approval");
  expect((await rig.message(`/?item=r${review.id}`)).text).not.toContain("Не греет");
});

it("a manager without Telegram gets everything by mail, on a phone and in English", async () => {
  await rig.openShop("review");
  const manager = await rig.hire("manager");
  await rig.app.db.delete(telegramAccounts).where(eq(telegramAccounts.personId, manager.personId));
  await open({ ...PHONE, viewport: { width: 375, height: 1250 }, locale: "en-GB" }, manager);
  await page.getByText("All is quiet").waitFor();
  await page.getByLabel("E-mail address").fill("a.rather.long.address.of.a.manager@department.example.test");
  await button("Get a code").click();
  await page.getByLabel("The code from the mail").waitFor();
  await inspect(page, "notices-phone-code");
  await page.getByLabel("The code from the mail").fill(smtp.mails[0].text.match(/\d{6}/)[0]);
  await button("Confirm").click();
  await page.getByText("You work without Telegram").waitFor();
  await inspect(page, "notices-phone");
  expect(await button(/Telegram/).count()).toBe(0);

  await button("Remove the address").click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove the address" }).click();
  await button("Get a code").waitFor();
  expect(await rowOf(mailboxes, manager)).toBeUndefined();
});
