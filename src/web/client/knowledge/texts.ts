import { facts as enFacts } from "../../../wording/en/facts.ts";
import { knowledge as enKnowledge } from "../../../wording/en/knowledge.ts";
import { learning as enLearning } from "../../../wording/en/learning.ts";
import { webKnowledge as en } from "../../../wording/en/web-knowledge.ts";
import { facts as ruFacts } from "../../../wording/ru/facts.ts";
import { knowledge as ruKnowledge } from "../../../wording/ru/knowledge.ts";
import { learning as ruLearning } from "../../../wording/ru/learning.ts";
import { webKnowledge as ru } from "../../../wording/ru/web-knowledge.ts";
import { inLanguage } from "../texts.ts";

export const words = inLanguage(ru, en);
export const knowledge = inLanguage(ruKnowledge, enKnowledge);
export const learning = inLanguage(ruLearning, enLearning);
export const { facts } = inLanguage(ruFacts, enFacts);
