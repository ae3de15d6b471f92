import { FormattedString } from "@grammyjs/parse-mode";
import { chunk } from "es-toolkit";
import type { InlineKeyboardButton } from "grammy/types";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { previewEntry } from "../../../app/knowledge/facts/preview.ts";
import { findProducts, productGroups, productStanding } from "../../../app/knowledge/facts/products.ts";
import { ENTRY_KINDS, isPlaced } from "../../../domain/knowledge/entry.ts";
import { PROFILES } from "../../../domain/marketplace.ts";
import { may } from "../../../domain/people.ts";
import { TOPICS } from "../../../domain/replies/classification.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { faultText } from "../../../wording/entry-faults.ts";
import { entryName, previewLines, scopeText, topicText } from "../../../wording/knowledge.ts";
import type { Reader } from "../../features.ts";
import { keyboard, lines, MOST_BUTTONS, type Screen } from "../../screen.ts";
import { FACT, FACT_PAGE } from "../../views/fact-text.ts";
import { ADD_ENTRY } from "../../views/knowledge-buttons.ts";
import { fittedRows, LABEL_ROOM } from "../../views/shop-buttons.ts";
import { type Form, GO_TO, PICK, SAVE, type Step, stepOf } from "./form-state.ts";

type Presets = Parameters<typeof ADD_ENTRY.data>;

export function shopScreen({ t }: Reader, shops: Shop[], ...[, ...rest]: Presets): Screen {
  const buttons = shops
    .slice(0, MOST_BUTTONS)
    .map(({ id, name }) => ADD_ENTRY.labelled(oneLine(name, LABEL_ROOM.wholeRow), id, ...rest));
  return {
    body: shops.length > 0 ? t.knowledge.form.chooseShop : t.status.noShops,
    buttons: keyboard(...fittedRows(buttons), [FACT_PAGE.labelled(t.knowledge.form.cancel, 0)]),
  };
}

export function kindScreen({ t, member }: Reader, shop: Shop, ...[, , product, topic]: Presets): Screen {
  const { form, kinds, aboutKinds, ownersOnly } = t.knowledge;
  const offered = ENTRY_KINDS.filter((kind) => !isPlaced({ kind }) || may(member, "manage"));
  const buttons = offered.map((kind) => ADD_ENTRY.labelled(kinds[kind], shop.id, kind, product, topic));
  return {
    body: lines(
      [
        lines([FormattedString.b(`${form.title} · ${shop.name}`), form.chooseKind]),
        ...offered.map((kind) => lines([FormattedString.b(kinds[kind]), aboutKinds[kind]], " — ")),
        offered.length < ENTRY_KINDS.length && ownersOnly,
      ],
      "\n\n",
    ),
    buttons: keyboard(...chunk(buttons, 2), [FACT_PAGE.labelled(form.cancel, 0)]),
  };
}

interface Question {
  text: (FormattedString | string | false | undefined)[];
  /** A label for each value that can be picked. */
  choices?: [label: string, value: string | null][];
  buttons?: (InlineKeyboardButton | false)[][];
}

/** What a step is drawn from. `typed` narrows its choices. */
type Asker = (at: { app: Backend; reader: Reader; shop: Shop; form: Form; typed: string }) => Promise<Question>;

const askProduct: Asker = async ({ app, reader: { t, actor }, shop, form, typed }) => {
  const { form: words } = t.knowledge;
  const isScope = stepOf(form) === "scope";
  const other = isScope ? form.entry.article : form.entry.productId;
  const found = (await findProducts(app, actor, shop.id, typed)).filter(({ id }) => id !== other);
  const choices: Question["choices"] = found.map(({ id, title }) => [title || id, id]);
  if (PROFILES[shop.marketplace].article.test(typed) && !found.some(({ id }) => id === typed))
    choices.push([words.newArticle(typed), typed]);
  const text = [typed !== "" && found.length === 0 && words.noMatch, isScope ? words.scope : words.article];
  if (!isScope) return { text, choices };
  const group = async (by: "brand" | "category") =>
    (await productGroups(app, actor, shop.id, by, "")).length > 0 && GO_TO.labelled(words[by], by);
  return {
    text,
    choices: [[words.wholeShop, null], ...choices],
    buttons: [[await group("brand"), await group("category")]],
  };
};

const askGroup =
  (by: "brand" | "category"): Asker =>
  async ({ app, reader: { t, actor }, shop, typed }) => {
    const names = await productGroups(app, actor, shop.id, by, typed);
    return {
      text: [names.length === 0 && t.knowledge.form.noGroup, t.knowledge.form.groups[by]],
      choices: names.map((name) => [name, name]),
      buttons: [[GO_TO.labelled(t.buttons.back, "scope")]],
    };
  };

const askTopic: Asker = async ({ reader: { t } }) => ({
  text: [t.knowledge.form.topic],
  choices: [
    [t.knowledge.form.anyTopic, null],
    ...TOPICS.map((topic): [string, string] => [topicText(t, topic), topic]),
  ],
});

const askText: Asker = async ({ reader: { t }, form: { entry } }) => ({
  text: [
    t.knowledge.form.texts[entry.kind],
    entry.answer !== "" && lines([t.knowledge.form.current, FormattedString.code(entry.answer)]),
  ],
});

const preview: Asker = async ({ app, reader: { t, actor }, shop, form: { entry } }) => {
  const { form: words } = t.knowledge;
  const shown = await previewEntry(app, actor, shop.id, entry);
  const { kind, fault } = shown;
  const change = (step: keyof typeof words.change) => GO_TO.labelled(`✏️ ${words.change[step]}`, step);
  return {
    text: [
      lines([isPlaced(entry) ? words.placed : words.retold, FormattedString.blockquote(shown.text)]),
      ...previewLines(t, shown),
      fault ? `⚠️ ${faultText(t.knowledge, fault)}` : words.unsaved,
    ],
    buttons: [
      [!fault && { ...SAVE.labelled(words.save), style: "success" }],
      [change("text"), change(kind === "recommendation" ? "article" : "topic")],
      [change("scope")],
    ],
  };
};

const ASKERS: Record<Step, Asker> = {
  scope: askProduct,
  article: askProduct,
  brand: askGroup("brand"),
  category: askGroup("category"),
  topic: askTopic,
  text: askText,
  preview,
};

/** The form's current step, and the values that its buttons pick. */
export async function stepScreen(app: Backend, reader: Reader, shop: Shop, form: Form, typed: string) {
  const { t, actor } = reader;
  const { entry, editing } = form;
  const step = stepOf(form);
  const { text, choices = [], buttons = [] } = await ASKERS[step]({ app, reader, shop, form, typed });
  const product = entry.productId && (await productStanding(app, actor, shop.id, entry.productId)).title;
  const name = editing ? entryName(t, { ...entry, id: editing.factId }) : t.knowledge.kinds[entry.kind];
  const heading = lines([
    FormattedString.b(`${name} · ${shop.name}`),
    !["scope", "brand", "category"].includes(step) && scopeText(t, { ...entry, product }),
  ]);
  const picks = choices.map(([label], place) => PICK.labelled(oneLine(label, 2 * LABEL_ROOM.wholeRow), step, place));
  const { cancel } = t.knowledge.form;
  const leave = editing
    ? FACT.labelled(cancel, "show", editing.factId, editing.version)
    : FACT_PAGE.labelled(cancel, 0);
  const screen: Screen = {
    body: lines([heading, ...text], "\n\n"),
    buttons: keyboard(...fittedRows(picks), ...buttons, [leave]),
  };
  return { screen, choices: choices.map(([, value]) => value) };
}
