// A workspace can keep buyers' words out of Telegram. Every screen that shows them, or decides on a text that shows
// them, is listed here, and gives way to a link to its page. Cards and doubted entries are checked as they are sent.

import { z } from "zod";
import type { Backend } from "../app/app.ts";
import { abandonFile, currentFile } from "../app/uploads/manage-files.ts";
import type { Work } from "../app/work.ts";
import { MESSAGES } from "../wording/messages.ts";
import type { BotContext } from "./context.ts";
import type { Features } from "./features.ts";
import { chatSettings, privateChatOf } from "./store/chats.ts";
import { dropTransfers, linksOnlyTo } from "./store/links-only.ts";
import { say } from "./taps.ts";
import { type Topic, topicLink } from "./views/links.ts";
import { sendScreen } from "./views/send-draft-card.ts";

type Names = Partial<Record<"commands" | "buttons" | "inputs" | "notices", string[]>>;

const WITH_BUYERS_WORDS: Partial<Record<Topic, Names>> = {
  inbox: {
    commands: ["queue"],
    buttons: [
      ...["queue", "bulk", "bulkYes", "open", "photos", "history", "publish", "edit", "rewrite", "skip", "leave"],
      ...["reopen", "later", "back", "snooze", "keepForProduct", "keepForShop"],
      ...["caseSend", "caseEdit", "caseRewrite", "caseSkip", "caseReopen", "caseLater", "caseBack", "caseSnooze"],
      ...["caseOpen", "caseHistory", "claimPhotos", "claimAct", "claimStep", "claimYes"],
    ],
    inputs: ["edit", "rewrite", "caseEdit", "caseRewrite", "claimAmount", "claimComment"],
  },
  search: {
    commands: ["recent", "search"],
    buttons: ["recent", "searchPage", "searchFilter", "searchChoose", "searchProduct"],
    inputs: ["searchWords", "searchProduct"],
  },
  // A fact keeps the buyer's question that it answers.
  knowledge: {
    commands: ["knowledge", "facts"],
    buttons: [
      ...["facts", "fact", "knowledge", "knowledgeFilter", "knowledgeSearch", "knowledgeTable", "knowledgeExport"],
      ...["teach", "entryEdit", "entryPick", "entryStep", "entrySave"],
    ],
    inputs: ["fact", "entry", "knowledgeSearch"],
  },
  proposals: { buttons: ["proposals", "proposal"], inputs: ["proposal"], notices: ["edit_repeated"] },
  gaps: { commands: ["gaps"] },
  complaints: { commands: ["worst"], buttons: ["worst", "worstOf"], notices: ["worst"] },
  spike: { notices: ["spike"] },
  analyst: { commands: ["ask"], buttons: ["askExample", "askDetails"], notices: ["answer"] },
  // What a file holds is known only once it is in Telegram, so none is taken.
  files: {
    commands: ["files", "export"],
    buttons: [
      ...["export", "exportShop", "fileStart", "fileVoice", "fileHistory", "fileHistoryTo", "knowledgeImport"],
      ...["salesImport", "salesImportRest", "salesSchemes", "salesImportOzon"],
    ],
  },
  trial: { notices: ["trial_part"] },
  // Its examples are the seller's replies, which may repeat what a buyer wrote.
  tone: { buttons: ["tone", "toneSet"] },
  // A set of cases may be made of real reviews.
  evaluation: { buttons: ["evalReport"], notices: ["evaluation"] },
};

/** Trial drafts come in several messages, and one link stands for them all. */
const laterPart = z.object({ part: z.int().positive() });

function named<Entry>(entries: Map<string, Entry>, name: string): Entry {
  const entry = entries.get(name);
  if (!entry) throw new TypeError(`No feature has "${name}"`);
  return entry;
}

function guardAction<Input>(
  app: Backend,
  topic: Topic,
  action: { handle(ctx: BotContext, input: Input): Promise<unknown> } | undefined,
): void {
  if (!action) return;
  const { handle } = action;
  action.handle = async (ctx, input) => {
    const pages = await linksOnlyTo(app, { personId: ctx.member.id });
    return pages ? say(ctx, topicLink(ctx.t, pages.url, topic)) : handle(ctx, input);
  };
}

function guardNotice(app: Backend, topic: Topic, { notices }: Features, kind: string): void {
  const word = named(notices, kind);
  notices.set(kind, async (reader, content) => {
    // It is worded all the same, since a notice that has nothing to say needs no link either.
    const screen = await word(reader, content);
    const pages = screen && (await linksOnlyTo(app, { personId: reader.member.id }));
    if (!pages) return screen;
    return laterPart.safeParse(content).success ? undefined : topicLink(reader.t, pages.url, topic);
  });
}

function guardTransfers(app: Backend, { api }: Features, work: Work): void {
  const { run } = work;
  work.run = async (personId) => {
    const pages = await linksOnlyTo(app, { personId });
    if (!pages) return run(personId);
    const chatId = await privateChatOf(app, personId);
    if (!(await dropTransfers(app, personId)) || chatId === undefined) return;
    const job = await currentFile(app, { personId });
    // Nothing is going to fetch it from Telegram now.
    if (job && ["reading", "importing"].includes(job.state) && !job.received)
      await abandonFile(app, { personId }, job.id);
    const t = MESSAGES[(await chatSettings(app, chatId)).language];
    await sendScreen(api, { chatId, topicId: 0 }, topicLink(t, pages.url, "files"));
  };
}

/** Call it once every feature has been added. */
export function guardBuyersWords(app: Backend, features: Features): void {
  for (const topic of Object.keys(WITH_BUYERS_WORDS) as Topic[]) {
    const { commands = [], buttons = [], inputs = [], notices = [] } = WITH_BUYERS_WORDS[topic] ?? {};
    for (const name of commands) guardAction(app, topic, named(features.commands, name));
    for (const name of buttons) guardAction(app, topic, named(features.buttons, name));
    for (const name of inputs) guardAction(app, topic, named(features.inputs, name));
    for (const kind of notices) guardNotice(app, topic, features, kind);
  }
  guardAction(app, "analyst", features.text);
  guardAction(app, "files", features.files);
  for (const work of features.work) if (work.queue === "transfer") guardTransfers(app, features, work);
}
