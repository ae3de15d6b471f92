import axe from "axe-core";
import { expect } from "vitest";
import { linkFor } from "../support/web.ts";
import { openPage } from "./browser.ts";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 375, height: 700 }, isMobile: true, hasTouch: true, colorScheme: "dark" };

/** A page that fails its test if the content security policy refuses anything. */
export async function openLink(link, device) {
  const page = await openPage({ locale: "ru-RU", ...device });
  page.setDefaultTimeout(30_000);
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", ({ violatedDirective, sourceFile }) => {
      throw new Error(`${violatedDirective} refused something of ${sourceFile}`);
    }),
  );
  await page.goto(link);
  return page;
}

export async function signedIn(rig, device, person) {
  const page = await openLink(await linkFor(rig, person), device);
  await page.getByRole("button", { name: /^(Войти|Sign in)$/ }).click();
  await page.getByRole("banner").waitFor();
  return page;
}

/** Saves a screenshot, and checks the page with axe and for sideways scrolling. */
export async function inspect(page, name) {
  await page.screenshot({ path: `test-results/web-${name}.png`, animations: "disabled" });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  expect
    .soft(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)))
    .toEqual([]);
  const widths = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll(".scrolls")].map((box) => box.scrollWidth),
  );
  expect.soft(Math.max(...widths), name).toBe(page.viewportSize().width);
}

/** On a dark phone, and on a desktop again. */
export async function inspectBoth(page, name) {
  for (const [{ viewport }, colorScheme, file] of [
    [PHONE, "dark", `${name}-phone`],
    [DESKTOP, "light", name],
  ]) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    await inspect(page, file);
  }
}
