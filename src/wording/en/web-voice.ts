import { VOICE_LIMITS as MOST } from "../../domain/voice/voice.ts";
import type { webVoice as ru } from "../ru/web-voice.ts";

export const webVoice: typeof ru = {
  recalled: (count) => `Unsent replies that went back to the inbox: ${count}.`,
  redrafted: (count) => `Drafts with the old wording: ${count}. I am making them again.`,
  released: (count) => `Answering the ratings that waited: ${count}.`,
  write: "Set",
  unset: "Not set",
  text: "Text",
  show: "Check and preview",
  sample: {
    title: "Try the voice",
    button: "Try it on reviews",
    about:
      "A model answers made-up reviews with the present settings. It costs as a usual draft does, and nothing is published.",
  },
  brand: {
    choose: "Brand",
    own: "own settings",
    write: "Own signature",
    empty: "Leave the field empty for replies about the brand's products to be unsigned.",
    tone: "The brand's tone",
  },
  stopWords: {
    field: "Words or phrases, with commas between",
    add: "Add",
    remove: (word) => `Remove “${word}”`,
    check: "Check",
  },
  template: {
    rating: "Rating",
    write: "Own text",
    ask: `Up to ${MOST.templatesPerRating} wordings in Russian, with an empty line between them, each up to ${MOST.template} characters. More wordings mean fewer repeats. I add the signature myself.`,
    single: "The wording:",
    waiting: (count) => `waiting: ${count}`,
    withdraw: "Withdraw the approval",
    draftsOnly: "This shop publishes nothing itself, so the template only makes drafts.",
  },
  mode: {
    current: "Now",
    change: "Change the mode",
    onlyNew: "This applies to new replies. Those already in the inbox stay there.",
    notPublishing: "This shop publishes in no mode. Your choice takes effect with a token that may write.",
    changeRule: (subject) => `Edit: ${subject}`,
    find: "Find",
    allRules: "Back to the rules",
    clear: "Remove all rules",
  },
};
