import { BEYOND_QUESTIONS } from "./beyond.ts";
import { CATALOGUE_QUESTIONS } from "./catalogue.ts";
import type { Question } from "./question.ts";
import { UNANSWERABLE_QUESTIONS } from "./unanswerable.ts";

/** Model-written and model-labelled, as if asked on 1 December 2026 in the default world of 24 shops. */
export const QUESTIONS: Question[] = [...CATALOGUE_QUESTIONS, ...BEYOND_QUESTIONS, ...UNANSWERABLE_QUESTIONS];
