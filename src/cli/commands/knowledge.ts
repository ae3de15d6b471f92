import { compact } from "es-toolkit";
import { OPERATOR, unlessForbidden } from "../../app/access/actor.ts";
import type { Outcome } from "../../app/act.ts";
import type { Backend } from "../../app/app.ts";
import { importEntries } from "../../app/knowledge/facts/import-entries.ts";
import { addFact, confirmFact, correctFact, removeFact, restoreFact } from "../../app/knowledge/facts/manage-facts.ts";
import {
  allFacts,
  type FactView,
  type Filter,
  factView,
  type ListedFact,
} from "../../app/knowledge/facts/read-facts.ts";
import { ownShop, shopNamed } from "../../app/shops/find-shop.ts";
import { readKnowledge } from "../../app/uploads/knowledge-file.ts";
import type { EntryKind } from "../../domain/knowledge/entry.ts";
import { blankEntry, changesIn, type Fields } from "../../domain/knowledge/fields.ts";
import type { Language } from "../../domain/shops.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { UserError } from "../../domain/user-error.ts";
import { withApp } from "../../service/runtime.ts";
import { namingFile } from "../../tables/file-problem.ts";
import { readBytes, toSource } from "../../tables/source.ts";
import { writerFor } from "../../tables/table-writer.ts";
import { en } from "../../wording/en/index.ts";
import {
  badEntryLines,
  changeText,
  conflictText,
  entryName,
  howToSettle,
  importedLines,
  knowledgeTable,
  scopeText,
  standingText,
} from "../../wording/knowledge.ts";
import { MESSAGES, refusalText } from "../../wording/messages.ts";
import { checkOutput, print, printJson, saveWhole } from "../output.ts";

const WHOLE_TEXT = Number.POSITIVE_INFINITY;
const CONFLICTS_HINT = "`otklik knowledge list --standing doubted` shows the contradictions.";

interface Output {
  json?: boolean;
}
type ListFlags = Output & Pick<Filter, "kind" | "standing" | "words"> & { shop: string; sku?: string };
type EntryFlags = Output & { shop?: string };

function asJson(fact: ListedFact) {
  const { id, kind, productId, topic, answer, article, brand, category, question, author, standing } = fact;
  return {
    ...{ id, kind, sku: productId, topic, text: answer, article, brand, category, question: question || null },
    ...{ author, standing, expires_at: fact.expiresAt, sale: fact.sale, origin: fact.origin },
    conflicts: fact.against.map((one) => ("entry" in one ? { id: one.entry.id, text: one.entry.answer } : one)),
  };
}

function entryLines(fact: ListedFact, timeZone: string): string[] {
  const conflicts = fact.against.map((conflict) => conflictText(en, conflict));
  const details = compact([
    fact.product && fact.productId && `sku: ${fact.productId}`,
    fact.question && `Asked: ${fact.question}`,
    fact.answer,
    fact.article && `article: ${fact.article}`,
    fact.proposedAnswer && `${en.facts.proposed} ${fact.proposedAnswer}`,
    standingText(en, fact, timeZone),
    ...conflicts.map(({ heading, quote }) => `${heading} ${quote}`),
  ]);
  return [
    `${entryName(en, fact)} · ${scopeText(en, fact)}`,
    ...details.map((line) => `  ${oneLine(line, WHOLE_TEXT)}`),
  ];
}

async function entriesOf(app: Backend, { shop: name, sku, kind, standing, words }: ListFlags) {
  const shop = await shopNamed(app, OPERATOR, name);
  return { shop, entries: await allFacts(app, OPERATOR, shop.id, { productId: sku, kind, standing, words }) };
}

export function list(flags: ListFlags): Promise<void> {
  return withApp(async (app) => {
    const { shop, entries } = await entriesOf(app, flags);
    const hints = new Set<string>();
    let count = 0;
    for await (const fact of entries) {
      count++;
      if (flags.json) printJson(asJson(fact));
      else print(...entryLines(fact, shop.timeZone));
      for (const hint of howToSettle(en, fact.against)) hints.add(hint);
    }
    if (!flags.json) print(count > 0 ? `Entries: ${count}.` : en.knowledge.list.nothingFound, ...hints);
  });
}

export async function exportFile(flags: ListFlags & { out: string; language: Language }): Promise<void> {
  await checkOutput(flags.out);
  const content = await withApp(async (app) => {
    const { entries } = await entriesOf(app, flags);
    const write = writerFor(flags.out);
    if (write) return write(knowledgeTable(MESSAGES[flags.language], entries));
    const lines: string[] = [];
    for await (const fact of entries) lines.push(`${JSON.stringify(asJson(fact))}\n`);
    return lines.join("");
  });
  await saveWhole(flags.out, content);
  console.error(`Saved ${flags.out}.`);
}

export async function importFile(path: string, flags: Output & { shop: string }): Promise<void> {
  const rows = await namingFile(path, async () => readKnowledge(toSource(await readBytes(path)), path));
  await withApp(async (app) => {
    const shop = await shopNamed(app, OPERATOR, flags.shop);
    const outcome = await importEntries(app, OPERATOR, shop.id, rows);
    if ("bad" in outcome) throw new UserError(`${path}: ${badEntryLines(en, outcome.bad).join("\n")}`);
    if (flags.json) printJson(outcome);
    else print(...importedLines(en, shop.name, outcome), ...(outcome.conflicting > 0 ? [CONFLICTS_HINT] : []));
  });
}

async function entryNumbered(app: Backend, id: number, { shop }: EntryFlags): Promise<FactView> {
  const fact = await factView(app, OPERATOR, id).catch(unlessForbidden);
  if (fact && (shop === undefined || (await shopNamed(app, OPERATOR, shop)).id === fact.shopId)) return fact;
  throw new UserError(
    `There is no entry ${id}${shop ? ` in "${shop}"` : ""}. \`otklik knowledge list\` shows the ids.`,
  );
}

async function printEntry(app: Backend, id: number, flags: EntryFlags): Promise<void> {
  const fact = await entryNumbered(app, id, flags);
  const history = fact.history.toReversed();
  if (flags.json) {
    const changes = history.map((line) => ({
      at: line.createdAt,
      change: line.change,
      by: line.personName,
      text: line.answer,
    }));
    return printJson({ ...asJson(fact), history: changes });
  }
  const { timeZone } = await ownShop(app, OPERATOR, fact.shopId);
  const changes = history.map((line) => changeText(en, line, timeZone, WHOLE_TEXT));
  print(...entryLines(fact, timeZone), ...howToSettle(en, fact.against), "", ...changes);
}

export const show = (id: number, flags: EntryFlags) => withApp((app) => printEntry(app, id, flags));

export function add(flags: Output & Fields & { shop: string; kind: EntryKind }): Promise<void> {
  return withApp(async (app) => {
    const shop = await shopNamed(app, OPERATOR, flags.shop);
    const outcome = await addFact(app, OPERATOR, shop.id, { ...blankEntry(flags.kind), ...changesIn(flags) });
    if (outcome.refused) throw new UserError(refusalText(en, outcome));
    if (outcome.known) console.error(en.knowledge.form.known);
    await printEntry(app, outcome.factId, flags);
  });
}

type Act = { factId: number; version: number };

function changeEntry(
  id: number,
  flags: EntryFlags,
  removed: boolean,
  act: (app: Backend, on: Act) => Promise<Outcome>,
) {
  return withApp(async (app) => {
    const { version, standing } = await entryNumbered(app, id, flags);
    if ((standing === "removed") !== removed)
      throw new UserError(
        removed
          ? `Entry ${id} is not removed.`
          : `Entry ${id} is removed. \`otklik knowledge restore\` brings it back.`,
      );
    const outcome = await act(app, { factId: id, version });
    if (outcome.refused) throw new UserError(refusalText(en, outcome));
    await printEntry(app, id, flags);
  });
}

export function edit(id: number, flags: EntryFlags & Fields & { kind?: EntryKind }): Promise<void> {
  const changes = { ...changesIn(flags), ...(flags.kind && { kind: flags.kind }) };
  if (Object.keys(changes).length === 0) throw new UserError("Say what to change, such as --text or --sku.");
  return changeEntry(id, flags, false, (app, on) => correctFact(app, OPERATOR, on, changes));
}

const CHANGES = { confirm: confirmFact, remove: removeFact, restore: restoreFact };

export const change = (name: keyof typeof CHANGES, id: number, flags: EntryFlags) =>
  changeEntry(id, flags, name === "restore", (app, on) => CHANGES[name](app, OPERATOR, on));
