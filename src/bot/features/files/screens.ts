import { FormattedString } from "@grammyjs/parse-mode";
import type { Backend } from "../../../app/app.ts";
import type { FileJob } from "../../../app/uploads/file-jobs.ts";
import { closingOf } from "../../../app/uploads/file-jobs.ts";
import { draftingQuote } from "../../../app/uploads/manage-files.ts";
import { may } from "../../../domain/people.ts";
import { hasWork } from "../../../domain/review-files.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import type { Messages } from "../../../wording/messages.ts";
import { closingText, offerLines, progressLines } from "../../../wording/uploads.ts";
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

/** What the file holds and what drafting it would cost, for the person to confirm. */
export async function offerScreen(app: Backend, { t, actor }: Reader, job: FileJob): Promise<Screen> {
  const { files } = t;
  if (!job.counts) return aboutFile(job, files.cancelled);
  const { model, dated } = job.counts;
  const asHistory = [dated === true && AS_HISTORY.labelled(t.shopHistory.file.offer, job.id)];
  const cancel = CANCEL.labelled(files.cancel, job.id);
  if (!hasWork(job.counts) && dated) {
    return { ...aboutFile(job, files.nothingToAnswer), buttons: keyboard(asHistory, [cancel]) };
  }
  const quote = await draftingQuote(app, actor, model);
  const { shops } = quote;
  const voice = (id: number | null, label: string) => [
    VOICE.labelled(ticked(job.shopId === id, label), job.id, id ?? 0),
  ];
  const voices = [
    ...shops.slice(0, MOST_BUTTONS).map(({ id, name }) => voice(id, oneLine(name, LABEL_ROOM.wholeRow))),
    voice(null, files.standardVoice),
  ];
  return {
    ...aboutFile(job, ...offerLines(t, job.counts, quote), shops.length > 0 && `\n${files.whoseVoice}`),
    buttons: keyboard(...(shops.length > 0 ? voices : []), asHistory, [
      { ...START.labelled(files.start, job.id), style: "primary" },
      cancel,
    ]),
  };
}

export function progressScreen(t: Messages, job: FileJob, progress: { written: number; cost: number }): Screen {
  return {
    ...aboutFile(job, ...progressLines(t, job, progress)),
    buttons: keyboard([STOP.labelled(t.files.stop, job.id)]),
  };
}

export function closingScreen({ t, member }: Reader, job: FileJob): Screen {
  const closing = closingOf(job);
  const isUnknown = closing.why === "problem" && ["no_header", "no_reviews"].includes(closing.problem[0]);
  return aboutFile(job, closingText(t, job, closing), isUnknown && may(member, "analyse") && t.salesFiles.seeHowTo);
}
