import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { Backend } from "../../../app/app.ts";
import { onOffer } from "../../../app/models/catalogue.ts";
import type { OptionChanges } from "../../../app/models/manage-models.ts";
import { listModels, setOptions, syncModels } from "../../../app/models/manage-models.ts";
import { APIS, hasNativeApi, OPTION_LIMITS, parsePrice } from "../../../domain/models/catalogue.ts";
import { entryFacts, syncLine, withProvider } from "../../../wording/models.ts";
import { defineButton, defineInput, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, paged, ticked } from "../../screen.ts";
import { answerTap, ask, refuse, show } from "../../taps.ts";
import { CATALOGUE, EVALUATE, forAdmins, MODELS, MODELS_PER_PAGE } from "./buttons.ts";

const typedOption = z.enum(["cap", "price"]);
const SYNC = defineButton(forAdmins("catalogueSync"));
const MODEL = defineButton(forAdmins("model"), wholeNumber);
const OPTION = defineButton(forAdmins("modelOption"), wholeNumber, z.enum(["reason", "dont", ...APIS]));
const ASK_OPTION = defineButton(forAdmins("modelAsk"), wholeNumber, typedOption);
const OPTION_VALUE = defineInput(forAdmins("modelValue"), z.object({ key: z.int(), option: typedOption }));

function typedChange(option: "cap" | "price", text: string): OptionChanges | undefined {
  if (option === "cap")
    return /^\d+$/.test(text) && Number(text) <= OPTION_LIMITS.outputCap
      ? { outputCap: Number(text) || null }
      : undefined;
  const [input, output, ...rest] = text.split(/\s+/).map(parsePrice);
  return input !== undefined && output !== undefined && rest.length === 0 ? { price: { input, output } } : undefined;
}

/** The models on offer, and each one's options. */
export function catalogueFeature(app: Backend, features: Features): void {
  async function showCatalogue(ctx: BotContext, page: number, news: string[] = []): Promise<void> {
    const { t } = ctx;
    const { listed, foreign } = onOffer(await listModels(app, ctx.actor));
    const rows = listed.map(({ key, id }) => [MODEL.labelled(withProvider(id), key)]);
    await show(ctx, {
      body: lines([FormattedString.b(t.models.catalogue.title), t.models.catalogue.about(foreign), ...news]),
      buttons: keyboard(...paged(rows, page, MODELS_PER_PAGE, CATALOGUE.data), [
        SYNC.labelled(t.models.buttons.sync),
        MODELS.labelled(t.buttons.back),
      ]),
    });
  }

  async function showModel(ctx: BotContext, key: number, changes?: OptionChanges): Promise<void> {
    const { t } = ctx;
    const { catalogue: words } = t.models;
    const found = (await listModels(app, ctx.actor)).find((one) => one.key === key);
    if (!found || (changes?.api && !hasNativeApi(found))) return refuse(ctx, t.refusals.stale_button);
    const entry = changes ? await setOptions(app, ctx.actor, found.id, changes) : found;
    const { reasoningOff = entry.reasons, outputCap, api = "openai" } = entry.options;
    const { obstacle } = entry;
    await show(ctx, {
      body: lines([
        FormattedString.b(entry.id),
        ...entryFacts(t, entry),
        obstacle && `⛔ ${t.models.obstacles[obstacle]}`,
      ]),
      buttons: keyboard(
        [
          OPTION.labelled(ticked(reasoningOff, words.reasoningOff), key, reasoningOff ? "reason" : "dont"),
          ASK_OPTION.labelled(words.changePrice, key, "price"),
        ],
        [ASK_OPTION.labelled(words.outputCap(outputCap), key, "cap")],
        hasNativeApi(entry) && APIS.map((one) => OPTION.labelled(ticked(one === api, one), key, one)),
        [!obstacle && EVALUATE.labelled(t.models.buttons.evaluate, `${key}`, 0), CATALOGUE.labelled(t.buttons.back, 0)],
      ),
    });
  }

  const question = ({ t }: BotContext, option: "cap" | "price") =>
    option === "cap" ? t.models.catalogue.askCap(OPTION_LIMITS.outputCap) : t.models.catalogue.askPrice;

  features.button(CATALOGUE, (ctx, page) => showCatalogue(ctx, page));
  features.button(SYNC, async (ctx) => {
    await answerTap(ctx);
    await showCatalogue(
      ctx,
      0,
      (await syncModels(app, ctx.actor)).map((result) => syncLine(ctx.t, result)),
    );
  });
  features.button(MODEL, (ctx, key) => showModel(ctx, key));
  features.button(OPTION, (ctx, key, choice) =>
    showModel(
      ctx,
      key,
      choice === "reason" || choice === "dont" ? { reasoningOff: choice === "dont" } : { api: choice },
    ),
  );
  features.button(ASK_OPTION, (ctx, key, option) =>
    ask(
      app,
      ctx,
      OPTION_VALUE,
      { key, option },
      { text: question(ctx, option), hint: option === "cap" ? "2000" : "0.1 0.2" },
    ),
  );
  features.input(OPTION_VALUE, async (ctx, text, { key, option }) => {
    const changes = typedChange(option, text);
    if (changes) return showModel(ctx, key, changes);
    await refuse(ctx, question(ctx, option));
    return "again";
  });
}
