import { nameOf, providerOf } from "../models/catalogue.ts";
import { readingsOf } from "../text/morphology.ts";
import { shorten } from "../text/shorten.ts";
import type { StudySetup } from "./decisions.ts";
import { roundsNeeded } from "./order/figures.ts";
import type { OfferDraft } from "./order/read-offers.ts";
import { STUDY_LIMITS } from "./protocol.ts";
import type { Brand } from "./terms.ts";

export const typedLines = (text: string) =>
  text.split("\n").flatMap((line) => line.replace(/^\s*(?:\d+[.)]|[-•–])\s+/, "").trim() || []);

const DOMAIN = /^(?:https?:\/\/)?[\p{L}\d-]+(?:\.[\p{L}\d-]+)*\.\p{L}{2,}\/?$/u;

/** A line for each brand, the seller's own first: its name, then other names and its sites. A star marks an ordinary word. */
export function brandsFromText(text: string): Brand[] {
  return typedLines(text).map((line, at) => {
    const [written = "", ...rest] = line.split(/[,;]/).flatMap((part) => part.trim() || []);
    const name = written.replaceAll("*", "").trim();
    const isWord = /^[а-яё]+$/i.test(name) && readingsOf(name.toLowerCase())[0]?.known === true;
    return {
      name,
      aliases: rest.filter((one) => !DOMAIN.test(one)),
      domains: rest.filter((one) => DOMAIN.test(one)),
      ambiguous: written.includes("*") || isWord,
      own: at === 0,
    };
  });
}

/** In simulation, enough to catch a chooser that takes the first card only half the time. */
const USUAL_ROUNDS = 10;

/** A model on OpenRouter is written `maker/name`, with `@provider` if that is not its maker. */
function systemOf(written: string, searches: boolean) {
  if (providerOf(written) !== "openrouter") return { name: nameOf(written).split("/").at(-1), model: written };
  const [model = "", provider = nameOf(model).split("/")[0]] = written.split("@");
  return { name: nameOf(written), model, provider, web_search: searches };
}

/** The protocol that a setup comes to, still to be parsed. `origin` is the source and date of offers that give none. */
export function protocolFrom(setup: StudySetup, budget: number, origin: { source: string; date: string }): unknown {
  const { kind, brands = [], queries = [], own, rivals = [], task = "", repetitions, everyDays } = setup;
  const common = {
    kind,
    budget,
    systems: setup.systems.map((one) => systemOf(one, kind === "visibility")),
    every_days: everyDays || undefined,
  };
  if (kind === "visibility") {
    return {
      ...common,
      name: shorten(brands[0]?.name ?? "", STUDY_LIMITS.name),
      brands,
      queries: queries.map((text, at) => ({ id: `q${at + 1}`, text, repetitions })),
    };
  }
  const offer = (draft: OfferDraft) => ({ ...origin, ...draft, own: draft === own });
  const offers = [...(own ? [own] : []), ...rivals].map(offer);
  return {
    ...common,
    name: shorten(own?.name ?? "", STUDY_LIMITS.name),
    task,
    offers,
    rounds: Math.max(USUAL_ROUNDS, roundsNeeded(Math.max(offers.length, 2))),
  };
}
