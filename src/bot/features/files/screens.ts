import { FormattedString } from "@grammyjs/parse-mode";
import { countBy } from "es-toolkit";
import type { Backend } from "../../../app/app.ts";
import type { FileJob } from "../../../app/uploads/file-jobs.ts";
import { closingOf } from "../../../app/uploads/file-jobs.ts";
import { knowledgeImportOf } from "../../../app/uploads/knowledge-job.ts";
import { draftingQuote } from "../../../app/uploads/manage-files.ts";
import { may } from "../../../domain/people.ts";
import type { DraftedRow } from "../../../domain/review-files.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { type Place, type Problem, shown, wordProblem } from "../../../tables/file-problem.ts";
import type { Messages } from "../../../wording/messages.ts";
import { roubles, whole } from "../../../wording/numbers.ts";
import { placeText } from "../../../wording/sales-imports.ts";
import { verdictOf } from "../../../wording/workbooks.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { Reader } from "../../features.ts";
import { keyboard, lines, MOST_BUTTONS, type Screen, ticked } from "../../screen.ts";
import { LABEL_ROOM } from "../../views/shop-buttons.ts";

const onFile = (name: string) => ({ name, permission: "decide" }) as const;
export const START = defineButton(onFile("fileStart"), wholeNumber);
export const CANCEL = defineButton({ name: "fileCancel", permission: "see" }, wholeNumber);
export const STOP = defineButton(onFile("fileStop"), wholeNumber);
export const AS_HISTORY = defineButton({ name: "fileHistory", permission: "manage" }, wholeNumber);
/** The file, then the shop, or 0 for the standard voice. */
export const VOICE = defineButton(onFile("fileVoice"), wholeNumber, wholeNumber);

export function aboutFile({ name }: { name: string }, ...parts: (string | false | undefined)[]): Screen {
  return { body: lines([FormattedString.b(`📄 ${name}`), ...parts]) };
}

export function problemScreen(
  t: Messages,
  file: { name: string },
  problem: Problem,
  place?: Place,
  hint?: string,
): Screen {
  const { problems, refused } = t.files;
  return aboutFile(
    file,
    `${refused}${place ? ` (${placeText(t, place)})` : ""}: ${wordProblem(problems, problem)}`,
    hint,
  );
}

/** A line for each label whose count is not zero. */
function countLines<Key extends string>(
  t: Messages,
  labels: Record<Key, string>,
  counts: Partial<Record<NoInfer<Key>, number>>,
) {
  return (Object.keys(labels) as Key[]).flatMap((key) =>
    counts[key] ? `• ${labels[key]}: ${whole(t, counts[key])}` : [],
  );
}

/** What the file holds and what drafting it would cost, for the person to confirm. */
export async function offerScreen(app: Backend, { t, actor }: Reader, job: FileJob): Promise<Screen> {
  const { files } = t;
  if (!job.counts) return aboutFile(job, files.cancelled);
  const { rows, marketplaces, model, unread, template, dated, unreadColumns = [] } = job.counts;
  const asHistory = [dated === true && AS_HISTORY.labelled(t.shopHistory.file.offer, job.id)];
  const cancel = CANCEL.labelled(files.cancel, job.id);
  if (model + unread + template === 0 && dated) {
    return { ...aboutFile(job, files.nothingToAnswer), buttons: keyboard(asHistory, [cancel]) };
  }
  const { shops, estimate, allowance, noModel } = await draftingQuote(app, actor, model);
  const voice = (id: number | null, label: string) => [
    VOICE.labelled(ticked(job.shopId === id, label), job.id, id ?? 0),
  ];
  const voices = [
    ...shops.slice(0, MOST_BUTTONS).map(({ id, name }) => voice(id, oneLine(name, LABEL_ROOM.wholeRow))),
    voice(null, files.standardVoice),
  ];
  return {
    ...aboutFile(
      job,
      files.rows(marketplaces.map((name) => t.marketplaces[name]).join(", "), whole(t, rows)),
      ...countLines(t, files.needs, job.counts),
      "",
      unreadColumns.length > 0 && files.unreadColumns(unreadColumns.map(shown).join(", ")),
      noModel ? files.noModel : estimate > 0 ? files.estimate(roubles(t, estimate)) : model === 0 && files.onlyRatings,
      estimate > allowance && files.shortOfMoney(roubles(t, allowance)),
      files.nothingPublished,
      shops.some((shop) => shop.canPublish && marketplaces.includes(shop.marketplace)) && files.mayDouble,
      shops.length > 0 && `\n${files.whoseVoice}`,
    ),
    buttons: keyboard(...(shops.length > 0 ? voices : []), asHistory, [
      { ...START.labelled(files.start, job.id), style: "primary" },
      cancel,
    ]),
  };
}

export function progressScreen(
  t: Messages,
  job: FileJob,
  { written, cost }: { written: number; cost: number },
): Screen {
  const { files } = t;
  const texts = job.counts?.model ?? 0;
  return {
    ...aboutFile(
      job,
      files.working,
      texts > 0 && files.progress(whole(t, written), whole(t, texts), roubles(t, cost)),
      job.failingSince !== null && files.waitingForModels,
    ),
    buttons: keyboard([STOP.labelled(files.stop, job.id)]),
  };
}

export function resultCaption(t: Messages, job: FileJob, rows: DraftedRow[], cost: number): string {
  const { files } = t;
  const counts = countBy(rows, verdictOf);
  return [
    files.endings[counts.left ? (job.ending ?? "stopped") : "done"],
    ...countLines(t, files.verdicts, counts),
    files.spent(roubles(t, cost)),
    counts.left && files.toFinish,
  ]
    .filter(Boolean)
    .join("\n");
}

export function closingScreen({ t, member }: Reader, job: FileJob): Screen {
  const closing = closingOf(job);
  if (closing.why === "problem") {
    const unknown = ["no_header", "no_reviews"].includes(closing.problem[0]);
    const hint = unknown && may(member, "analyse") ? t.salesFiles.seeHowTo : undefined;
    return problemScreen(t, job, closing.problem, closing.place, hint);
  }
  const texts = {
    not_for_sales: t.salesFiles.ownersAndAnalysts,
    not_for_reviews: t.refusals.not_your_role,
    not_for_knowledge: t.knowledge.table.ownersOnly,
    no_access: t.refusals.no_access,
    nothing_to_answer: t.files.nothingToAnswer,
    lapsed: t.files.lapsed,
    failed: t.files.failed,
    import_cut_off: (knowledgeImportOf(job) ? t.knowledge.table : t.salesFiles).cutOff,
  };
  return aboutFile(job, texts[closing.why]);
}
