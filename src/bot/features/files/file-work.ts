import { parse } from "node:path";
import { GrammyError } from "grammy";
import pLimit from "p-limit";
import { findMember, shopFor, shopsFor } from "../../../app/access/rights.ts";
import type { App } from "../../../app/app.ts";
import { draftSlice } from "../../../app/uploads/draft-job.ts";
import {
  dueFile,
  dueFiles,
  endFile,
  type FileJob,
  forgetFile,
  goOn,
  progressOf,
  putOff,
  recordShown,
  resultOf,
  storeRows,
} from "../../../app/uploads/file-jobs.ts";
import { importOf, offerImport, runImport } from "../../../app/uploads/import-job.ts";
import { readUpload } from "../../../app/uploads/read-upload.ts";
import type { Work } from "../../../app/work.ts";
import { may, type Permission } from "../../../domain/people.ts";
import { countRows } from "../../../domain/review-files.ts";
import { DAY, secondsSince } from "../../../domain/time.ts";
import { FileProblem } from "../../../tables/file-problem.ts";
import { toWorkbook } from "../../../tables/table-writer.ts";
import type { Messages } from "../../../wording/messages.ts";
import { draftsTable } from "../../../wording/workbooks.ts";
import { sendScreen } from "../../cards/send-card.ts";
import type { Features } from "../../features.ts";
import { asMessage, isUnchanged, type Screen } from "../../screen.ts";
import { privateChatOf } from "../../store/chats.ts";
import { outcomeScreen, salesOfferScreen } from "./sales-screens.ts";
import { aboutFile, offerScreen, problemScreen, progressScreen, resultCaption } from "./screens.ts";
import { download, messagesOf, sendWorkbook } from "./transfer.ts";

const PROGRESS_SECONDS = 30;
const READING_PATIENCE_SECONDS = 120;
const IMPORT_PATIENCE_SECONDS = 600;
/** Of all files together. A provider allows four calls at once by default, and the rest are left to live replies. */
const ROWS_WITH_MODELS = 2;

/** Takes each file that was sent to the bot one step further. */
export function fileWork(app: App, features: Features): Work {
  const { api } = features;
  const lanes = pLimit(ROWS_WITH_MODELS);
  /** A whole file is in memory while it is read, and while its workbook is written. */
  const oneAtATime = pLimit(1);
  /** Apart from those, since an import can take minutes. */
  const oneImport = pLimit(1);

  /** Edits the file's message, or sends another if the person has deleted it. Returns its id. */
  async function tell({ personId, messageId }: FileJob, screen: Screen): Promise<number> {
    const chatId = await privateChatOf(app, personId);
    try {
      await api.editMessageText(chatId, messageId, ...asMessage(screen));
    } catch (error) {
      if (isUnchanged(error)) return messageId;
      if (!(error instanceof GrammyError && error.error_code === 400)) throw error;
      return (await sendScreen(api, { chatId, topicId: 0 }, screen, true)).message_id;
    }
    return messageId;
  }

  const unheard = (err: unknown) => app.log.warn({ err }, "a file's message was not updated");

  /** The buyers' texts go whether or not the person can be told. */
  async function close(job: FileJob, screen: Screen): Promise<void> {
    if (await forgetFile(app, job)) await tell(job, screen).catch(unheard);
  }

  const steps: Record<FileJob["state"], (job: FileJob, t: Messages) => Promise<unknown>> = {
    reading: (job, t) =>
      oneAtATime(async () => {
        // It may have been replaced while it waited for its turn.
        if (!(await dueFile(app, job.id))) return;
        const bytes = await download(features, job.telegramFileId, app.stopping);
        const reading = await readUpload({ name: job.name, bytes }, app.stopping);
        const member = await findMember(app.db, job.personId);
        const allowed = (permission: Permission) => member !== undefined && may(member, permission);
        if (reading.kind === "problem") {
          const unknown = ["no_header", "no_reviews"].includes(reading.problem[0]);
          const hint = unknown && allowed("analyse") ? t.salesFiles.seeHowTo : undefined;
          return close(job, problemScreen(t, job, reading.problem, reading.place, hint));
        }
        if (reading.kind === "sales") {
          if (allowed("analyse")) return offerImport(app, job, reading.format);
          return close(job, aboutFile(job, t.salesFiles.ownersAndAnalysts));
        }
        if (!allowed("decide")) return close(job, aboutFile(job, t.refusals.not_your_role));
        const { model, unread, template, marketplaces } = countRows(reading.rows);
        if (model + unread + template === 0) return close(job, aboutFile(job, t.files.nothingToAnswer));
        const shops = await shopsFor(app.db, job.personId, "decide");
        const likeliest = shops.find(({ marketplace }) => marketplaces.includes(marketplace));
        await storeRows(app, job, reading.rows, likeliest?.id ?? null);
      }),

    async ready(job, t) {
      if (job.shownAt) return close(job, aboutFile(job, t.files.lapsed));
      await recordShown(app, job, await tell(job, await (job.sales ? salesOfferScreen : offerScreen)(app, t, job)));
    },

    async drafting(job, t) {
      if (!job.shownAt || secondsSince(job.shownAt) >= PROGRESS_SECONDS) {
        const shown = await tell(job, progressScreen(t, job, await progressOf(app, job))).catch(unheard);
        await recordShown(app, job, shown ?? job.messageId);
      }
      const outcome = await draftSlice(app, job, lanes);
      if (outcome === "more") return goOn(app, job);
      return outcome === "outage" ? failed(job, t) : endFile(app, job, outcome);
    },

    async delivering(job, t) {
      const { bytes, caption } = await oneAtATime(async () => {
        const [rows, { cost }] = await Promise.all([resultOf(app, job), progressOf(app, job)]);
        return { bytes: await toWorkbook(draftsTable(t, rows)), caption: resultCaption(t, job, rows, cost) };
      });
      await sendWorkbook(
        features,
        await privateChatOf(app, job.personId),
        `${parse(job.name).name}-${t.files.suffix}`,
        bytes,
        caption,
      );
      await close(job, aboutFile(job, t.files.delivered));
    },

    async importing(job, t) {
      if (!job.shownAt) {
        const shown = await tell(job, aboutFile(job, t.salesFiles.importing)).catch(unheard);
        await recordShown(app, job, shown ?? job.messageId);
      }
      await oneImport(async () => {
        const shop = job.shopId !== null && (await shopFor(app.db, job.personId, job.shopId, "analyse"));
        if (!shop) return close(job, aboutFile(job, t.refusals.no_access));
        const bytes = await download(features, job.telegramFileId, app.stopping);
        await runImport(app, job, shop, bytes).catch((error) => {
          if (!(error instanceof FileProblem)) throw error;
          return close(job, problemScreen(t, job, error.problem, error.place));
        });
      });
    },

    async reporting(job, t) {
      const { done } = importOf(job);
      if (done) await tell(job, outcomeScreen(t, job, done.shop, done.outcome));
      await forgetFile(app, job);
    },
  };

  /** A step is tried again for a time. Drafts that were paid for are delivered, however the drafting ended. */
  async function failed(job: FileJob, t: Messages): Promise<unknown> {
    const patience = {
      reading: READING_PATIENCE_SECONDS,
      drafting: app.options.modelWaitMinutes * 60,
      ready: DAY,
      delivering: DAY,
      importing: IMPORT_PATIENCE_SECONDS,
      reporting: DAY,
    };
    if (secondsSince(job.failingSince ?? new Date()) < patience[job.state]) return putOff(app, job);
    if (job.state === "drafting") return endFile(app, job, "outage");
    return close(job, aboutFile(job, job.state === "importing" ? t.salesFiles.cutOff : t.files.failed));
  }

  return {
    queue: "file",
    concurrency: 16,
    due: () => dueFiles(app),
    async run(id) {
      const job = await dueFile(app, id);
      if (!job) return;
      const t = await messagesOf(app, job.personId);
      try {
        await steps[job.state](job, t);
      } catch (err) {
        if (app.stopping.aborted) return;
        app.log.warn({ fileId: id, state: job.state, err }, "a file's step failed");
        await failed(job, t);
      }
    },
  };
}
