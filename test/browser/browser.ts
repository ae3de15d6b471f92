import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

/** A page for one test, which fails if a script throws or anything is asked of another origin. */
export async function openPage(options) {
  const executablePath = process.env.CHROMIUM_PATH ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  const page = await browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.context().route(
    ({ hostname }) => hostname !== "127.0.0.1",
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
