// Retakes the pictures in docs/images by going through the demo as a new seller.
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { spawnOtklik } from "../support/command.ts";
import { launchChromium } from "./chromium.ts";

const PHONE = { width: 390, height: 844 };
/** A flat background keeps the files small. */
const PLAIN = ".phone { background: #b7d3ab !important } #toast { display: none }";

const image = (name) => fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url));

async function inDemo(args, viewport, walk) {
  const demo = spawnOtklik(["demo", ...args]);
  const browser = await launchChromium();
  try {
    if (!demo.stdout) await Promise.race([once(demo.child.stdout, "data"), demo.ended]);
    const url = demo.stdout.match(/http:\S+/)?.[0];
    if (!url) throw new Error(`The demo did not start: ${demo.stderr}`);
    const page = await browser.newPage({ viewport, locale: "en-GB", timezoneId: "Europe/Moscow", bypassCSP: true });
    page.setDefaultTimeout(90_000);
    await page.goto(url);
    await walk(seller(page));
  } finally {
    await browser.close();
    demo.child.kill("SIGTERM");
    await demo.ended;
  }
}

function seller(page) {
  const fromBot = (text) => page.getByRole("article", { name: "From the bot" }).filter({ hasText: text }).last();
  const press = (name, within = page) => within.getByRole("button", { name }).first().click();
  const tap = (text, name) => press(name, fromBot(text));

  async function type(text) {
    await page.getByRole("textbox", { name: "Message" }).fill(text);
    await press(/^Send$/);
  }

  async function toEnglish() {
    await type("/language");
    await tap("Choose a language", "English");
    await page.locator("#bot-language").waitFor({ state: "hidden" });
  }

  /** One message with its buttons, on a screen tall enough to show it whole. */
  async function shoot(name, text) {
    await page.setViewportSize({ ...PHONE, height: 1200 });
    await page.mouse.move(0, 0);
    const message = fromBot(text);
    await message.evaluate(async (node) => {
      await Promise.all([...node.querySelectorAll("img")].map((picture) => picture.decode()));
      node.scrollIntoView();
    });
    const { y, height } = await message.boundingBox();
    const clip = { x: 0, y: y - 7, width: PHONE.width, height: height + 14 };
    await page.screenshot({ path: image(name), clip, style: PLAIN });
    await page.setViewportSize(PHONE);
  }

  return { page, fromBot, press, tap, type, toEnglish, shoot };
}

await inDemo(["--fresh"], PHONE, async ({ page, fromBot, press, tap, type, toEnglish, shoot }) => {
  await press("Start");
  await toEnglish();
  await type("/start");
  await tap("Which marketplace", "Wildberries");
  await fromBot("Send the token").waitFor();
  await press("Tokens");
  await press("Paste into chat");
  await press(/^Send$/);
  await shoot("mode", "What may I publish");
  await tap("What may I publish", "Praise goes out");
  await shoot("backlog", "Unanswered now");
  await tap("Unanswered now", /^All/);

  await fromBot("is connected").waitFor();
  await page.getByRole("radio", { name: "Shop" }).check();
  await page.getByText("Seller's reply").nth(17).waitFor();
  await page.getByRole("radio", { name: "Telegram" }).check();
  await type("/queue");
  await shoot("queue", "Approve in bulk");
  await shoot("card", "Rewrite");
  await type("/voice");
  await shoot("voice", "The shop's voice");
  await type("/stats");
  await shoot("stats", "How this is counted");
});

await inDemo([], { width: 1280, height: 900 }, async ({ page, fromBot, toEnglish, press }) => {
  await page.getByText("Здравствуйте, Марина!").waitFor();
  await fromBot("начал протекать").waitFor();
  await fromBot("внутри он стальной").waitFor();
  await toEnglish();
  await press("Harm to health");
  await fromBot("Urgent").waitFor();
  await press("Defect");
  await fromBot("начала мигать").waitFor();
  await press(/^Praise$/);
  await page.getByText("Seller's reply").nth(1).waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: image("demo"), style: PLAIN });

  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto(new URL("/web", page.url()).href);
  await press("Sign in");
  await press("Hide");
  await press(/начала мигать/);
  await press("Edit");
  await page.getByRole("textbox").fill("Здравствуйте! Извините, что лампа мигает. Мы вернём вам деньги.");
  await press("Save");
  await page.locator("mark").first().waitFor();
  await page.screenshot({ path: image("web-inbox"), animations: "disabled" });
});
