import { expect, onTestFinished } from "vitest";
import { launchChromium } from "./chromium.ts";

/** A page for one test, which fails if a script throws or anything is asked of another origin. */
export async function openPage(options) {
  const browser = await launchChromium();
  const page = await browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.context().route(
    ({ hostname }) => !["127.0.0.1", "localhost"].includes(hostname),
    (route) => {
      errors.push(route.request().url());
      return route.abort();
    },
  );
  onTestFinished(async () => {
    await browser.close();
    expect(errors).toEqual([]);
  });
  return page;
}
