import type { Backend } from "../../../app/app.ts";
import { addFact, correctFact } from "../../../app/knowledge/facts/manage-facts.ts";
import { findProducts, referredProduct } from "../../../app/knowledge/facts/products.ts";
import { factView } from "../../../app/knowledge/facts/read-facts.ts";
import { ownShop, ownShops } from "../../../app/shops/find-shop.ts";
import { isPlaced, type NewEntry, WHOLE_SHOP } from "../../../domain/knowledge/entry.ts";
import { faultOf } from "../../../domain/knowledge/faults.ts";
import { blankEntry, tidyEntry } from "../../../domain/knowledge/fields.ts";
import { may } from "../../../domain/people.ts";
import { faultText } from "../../../wording/entry-faults.ts";
import { refusalText } from "../../../wording/messages.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines } from "../../screen.ts";
import { recordShown } from "../../store/doubts.ts";
import { dropInputRequests, findInputRequest } from "../../store/input-requests.ts";
import { answerTap, refuse, say, show, showAsking } from "../../taps.ts";
import { factScreen } from "../../views/fact-text.ts";
import { ADD_ENTRY, ANY, addEntryButton, EDIT_ENTRY, NO_PRODUCT } from "../../views/knowledge-buttons.ts";
import { kindScreen, shopScreen, stepScreen } from "./form-screens.ts";
import { FORM, type Form, GO_TO, PICK, SAVE, type Step, stepOf } from "./form-state.ts";

/** A text that nothing is wrong with. */
const HARMLESS = "Спасибо за отзыв.";

const ANSWERS: Record<Step, (value: string | null) => Partial<NewEntry>> = {
  scope: (productId) => ({ ...WHOLE_SHOP, productId }),
  brand: (brand) => ({ ...WHOLE_SHOP, brand }),
  category: (category) => ({ ...WHOLE_SHOP, category }),
  article: (article) => ({ article }),
  topic: (topic) => ({ topic }),
  text: (answer) => ({ answer: answer ?? "" }),
  preview: (answer) => ({ answer: answer ?? "" }),
};

function answered(form: Form, value: string | null): Form {
  const entry = tidyEntry({ ...form.entry, ...ANSWERS[stepOf(form)](value) });
  return { ...form, entry, steps: form.steps.slice(1) };
}

/** Adding an entry, and changing what one is about. Nothing is saved before its preview. */
export function formFeature(app: Backend, features: Features): void {
  async function showForm(ctx: BotContext, form: Form, typed = ""): Promise<void> {
    const shop = await ownShop(app, ctx.actor, form.shopId, "decide");
    const { screen, choices } = await stepScreen(app, ctx, shop, form, typed);
    await showAsking(app, ctx, screen, FORM, { ...form, choices });
  }

  /** Runs on the form that the tapped message shows. A closed one stays on screen, so that its text can be copied. */
  function onForm<Args extends unknown[]>(handle: (ctx: BotContext, form: Form, ...args: Args) => Promise<unknown>) {
    return async (ctx: BotContext, ...args: Args) => {
      const request = await findInputRequest(app, ctx.privateChatId, ctx.member.id, ctx.msgId ?? 0);
      if (request?.purpose === FORM.name) return handle(ctx, FORM.subject.parse(request.subject), ...args);
      const { form, list } = ctx.t.knowledge;
      return say(ctx, { body: form.lost, buttons: keyboard([addEntryButton(list.add)]) });
    };
  }

  features.button(ADD_ENTRY, async (ctx, ...presets) => {
    const [shopId, kind, product, topic] = presets;
    const shops = shopId ? [await ownShop(app, ctx.actor, shopId, "decide")] : await ownShops(app, ctx.actor, "decide");
    const [shop] = shops;
    if (!shop || shops.length > 1) return show(ctx, shopScreen(ctx, shops, ...presets));
    if (kind === ANY) return show(ctx, kindScreen(ctx, shop, ...presets));
    if (isPlaced({ kind }) && !may(ctx.member, "manage")) return refuse(ctx, ctx.t.knowledge.ownersOnly);

    const productId = product === ANY ? undefined : await referredProduct(app, ctx.actor, shop.id, product);
    const steps: (Step | false)[] = [
      productId === undefined && product !== NO_PRODUCT && "scope",
      kind === "recommendation" && "article",
      (kind === "advice" || kind === "action") && topic === ANY && "topic",
      "text",
    ];
    const entry = { ...blankEntry(kind), productId: productId ?? null, topic: topic === ANY ? null : topic };
    return showForm(ctx, { shopId: shop.id, entry, steps: steps.filter((step) => step !== false), choices: [] });
  });

  features.button(EDIT_ENTRY, async (ctx, factId) => {
    const fact = await factView(app, ctx.actor, factId);
    if (!fact.changeable || fact.standing === "removed") return show(ctx, factScreen(ctx, fact));
    const editing = { factId, version: fact.version };
    return showForm(ctx, { shopId: fact.shopId, editing, entry: tidyEntry(fact), steps: [], choices: [] });
  });

  features.button(
    PICK,
    onForm((ctx, form, step, place) => {
      const value = step === stepOf(form) ? form.choices[place] : undefined;
      return value === undefined ? answerTap(ctx) : showForm(ctx, answered(form, value));
    }),
  );
  features.button(
    GO_TO,
    onForm((ctx, form, step) => showForm(ctx, { ...form, steps: [step, ...form.steps.slice(1)] })),
  );

  features.input(FORM, async (ctx, typed, form) => {
    const shop = await ownShop(app, ctx.actor, form.shopId, "decide");
    const step = stepOf(form);
    if (step === "brand" || step === "category") return showForm(ctx, form, typed);
    if (step === "scope" || step === "article") {
      const [best] = await findProducts(app, ctx.actor, shop.id, typed);
      return best?.id === typed ? showForm(ctx, answered(form, typed)) : showForm(ctx, form, typed);
    }
    const next = answered(form, typed);
    const fault = step !== "topic" && faultOf(next.entry, shop.marketplace);
    // A fault of another part is shown in the preview, where that part can be changed.
    if (!fault || faultOf({ ...next.entry, answer: HARMLESS }, shop.marketplace)) return showForm(ctx, next);
    await refuse(ctx, `${faultText(ctx.t.knowledge, fault)}\n${ctx.t.knowledge.form.again}`);
    return "again";
  });

  features.button(
    SAVE,
    onForm(async (ctx, form) => {
      const { t, actor } = ctx;
      const { shopId, editing, entry } = form;
      if (stepOf(form) !== "preview") return showForm(ctx, form);
      const outcome = editing
        ? { known: false, ...editing, ...(await correctFact(app, actor, editing, entry)) }
        : await addFact(app, actor, shopId, entry);
      if (outcome.refused) return answerTap(ctx, refusalText(t, outcome));
      const fact = await factView(app, actor, outcome.factId);
      const { body, buttons } = factScreen(ctx, fact);
      const { saved, known, more } = t.knowledge.form;
      await show(ctx, {
        body: lines([outcome.known ? known : saved, body], "\n\n"),
        buttons: editing ? buttons : buttons?.row(addEntryButton(more, { shopId })),
      });
      if (fact.standing === "doubted") await recordShown(app, ctx.privateChatId, fact);
      return dropInputRequests(app, ctx.privateChatId, ctx.member.id, ctx.msgId);
    }),
  );
}
