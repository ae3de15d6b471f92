import { GrammyError } from "grammy";
import { Forbidden } from "../../../app/access/actor.ts";
import type { Backend } from "../../../app/app.ts";
import type { RequestedPart } from "../../../app/replies/history/export.ts";
import { nextExportPart } from "../../../app/replies/history/export.ts";
import type { FileJob } from "../../../app/uploads/file-jobs.ts";
import { importOf } from "../../../app/uploads/import-job.ts";
import { knowledgeImportOf } from "../../../app/uploads/knowledge-job.ts";
import {
  abandonFile,
  attachContent,
  dismissFile,
  fileDrafts,
  fileProgress,
} from "../../../app/uploads/manage-files.ts";
import { writeTable } from "../../../app/uploads/write-table.ts";
import type { Work } from "../../../app/work.ts";
import { DAY, secondsSince } from "../../../domain/time.ts";
import { exportTable } from "../../../wording/history-workbooks.ts";
import { MESSAGES } from "../../../wording/messages.ts";
import { whole } from "../../../wording/numbers.ts";
import { importLines } from "../../../wording/shop-history.ts";
import { draftsName, exportDays, exportName, resultLines } from "../../../wording/uploads.ts";
import { draftsTable } from "../../../wording/workbooks.ts";
import type { Reader } from "../../features.ts";
import { type Features, readerOf } from "../../features.ts";
import type { Screen } from "../../screen.ts";
import { asMessage, isUnchanged } from "../../screen.ts";
import { chatSettings, privateChatOf } from "../../store/chats.ts";
import type { FileMessage } from "../../store/transfers.ts";
import { fileMessageOf, peopleOwedTransfers, recordFileShown, recordTransfer } from "../../store/transfers.ts";
import { sendScreen } from "../../views/send-draft-card.ts";
import { knowledgeFileScreen } from "../knowledge/tables.ts";
import { outcomeScreen, salesOfferScreen } from "./sales-screens.ts";
import { aboutFile, closingScreen, offerScreen, progressScreen } from "./screens.ts";
import { download, sendWorkbook } from "./telegram-files.ts";

const DOWNLOAD_PATIENCE_SECONDS = { reading: 120, importing: 600 };

/** A person in their private chat. */
type Recipient = Reader & { chatId: number };

/** Delivers what takes too long to go with a chat's messages: a person's file, in both directions, and their export. */
export function transferWork(app: Backend, features: Features): Work {
  const { api } = features;
  const unheard = (err: unknown) => app.log.warn({ err }, "a file's message was not updated");

  /** Edits the file's message, or sends another if the person has deleted it. Returns its id. */
  async function tell({ chatId }: Recipient, { messageId }: FileMessage, screen: Screen): Promise<number> {
    try {
      await api.editMessageText(chatId, messageId, ...asMessage(screen));
    } catch (error) {
      if (isUnchanged(error)) return messageId;
      if (!(error instanceof GrammyError && error.error_code === 400)) throw error;
      return (await sendScreen(api, { chatId, topicId: 0 }, screen, true)).message_id;
    }
    return messageId;
  }

  async function sendDrafts({ t, actor, chatId }: Recipient, job: FileJob): Promise<void> {
    let caption = "";
    const bytes = await writeTable(async () => {
      const [rows, { cost }] = await Promise.all([fileDrafts(app, actor), fileProgress(app, actor)]);
      caption = resultLines(t, job, rows, cost).join("\n");
      return draftsTable(t, rows);
    });
    await sendWorkbook(features, chatId, draftsName(t, job), bytes, caption);
  }

  async function followFile(to: Recipient, job: FileJob, message: FileMessage): Promise<unknown> {
    const { t, actor } = to;
    // The work goes on whether or not the person can be told of it.
    const mention = async (screen: Screen) =>
      recordFileShown(app, job, (await tell(to, message, screen).catch(unheard)) ?? message.messageId);
    const end = async (screen: Screen) =>
      (await dismissFile(app, actor, job.id)) && tell(to, message, screen).catch(unheard);

    if (knowledgeImportOf(job) && (job.state === "ready" || job.state === "reporting")) {
      const messageId = await tell(to, message, await knowledgeFileScreen(app, to, job));
      return job.state === "ready" ? recordFileShown(app, job, messageId) : dismissFile(app, actor, job.id);
    }
    switch (job.state) {
      case "reading":
      case "importing":
        await (job.state === "importing"
          ? mention(aboutFile(job, (job.sales ? t.salesFiles : t.shopHistory.file).importing))
          : recordFileShown(app, job, message.messageId));
        return (
          job.received ||
          attachContent(app, actor, job.id, await download(features, message.telegramFileId, app.stopping))
        );
      case "ready":
        return recordFileShown(
          app,
          job,
          await tell(to, message, await (job.sales ? salesOfferScreen : offerScreen)(app, to, job)),
        );
      case "drafting":
        return mention(progressScreen(t, job, await fileProgress(app, actor)));
      case "delivering":
        await sendDrafts(to, job);
        return end(aboutFile(job, t.files.delivered));
      case "reporting": {
        const { history } = job;
        if (history) {
          const told = [t.shopHistory.file.done(history.shop), ...importLines(t, history.outcome)];
          await tell(to, message, aboutFile(job, ...told));
        }
        const done = job.sales && importOf(job).done;
        if (done) await tell(to, message, outcomeScreen(t, job, done.shop, done.outcome));
        return dismissFile(app, actor, job.id);
      }
      case "closed":
        return end(closingScreen(to, job));
    }
  }

  /** False when nothing was due. */
  async function transferFile(to: Recipient): Promise<boolean> {
    const due = await fileMessageOf(app, to.member.id, { due: true });
    if (!due) return false;
    const { job, message } = due;
    try {
      await followFile(to, job, message);
      if (message.failingSince) await recordTransfer(app, message, { failed: false });
    } catch (err) {
      if (app.stopping.aborted) return false;
      app.log.warn({ fileId: job.id, state: job.state, err }, "a file's transfer failed");
      const patience =
        job.state === "reading" || job.state === "importing" ? DOWNLOAD_PATIENCE_SECONDS[job.state] : DAY;
      const hopeless = err instanceof Forbidden || secondsSince(message.failingSince ?? new Date()) >= patience;
      await (hopeless ? abandonFile(app, to.actor, job.id) : recordTransfer(app, message, { failed: true }));
    }
    return true;
  }

  async function sendPart({ t, member, chatId }: Recipient, part: RequestedPart): Promise<void> {
    const { partsSent, kind } = part.request;
    const bytes = await writeTable(() => exportTable(t, part, member.timeZone));
    if (part.count === 0) {
      if (kind === "replies" && !(await part.nextKind())) await api.sendMessage(chatId, t.history.none);
      return;
    }
    const { from, until } = exportDays(part.request, member.timeZone);
    const number = part.more || partsSent > 0 ? partsSent + 1 : undefined;
    const caption = [
      kind !== "replies" && t.caseReports.export.sheets[kind],
      t.history.caption(from, until, whole(t, part.count), member.timeZone),
      number && t.history.part(number, part.more),
    ];
    const name = exportName(t, kind, { from, until }, number);
    await sendWorkbook(features, chatId, name, bytes, caption.filter(Boolean).join("\n"));
  }

  /** False when nothing was due. */
  async function transferExport(to: Recipient): Promise<boolean> {
    const part = await nextExportPart(app, to.actor);
    if (!part) return false;
    try {
      await sendPart(to, part);
      await part.recordSent();
    } catch (err) {
      if (app.stopping.aborted) return false;
      app.log.warn({ exportId: part.request.id, err }, "an export failed");
      if (!(await part.retryLater())) await api.sendMessage(to.chatId, to.t.history.failed).catch(() => {});
    }
    return true;
  }

  return {
    queue: "transfer",
    concurrency: 16,
    due: () => peopleOwedTransfers(app),
    async run(personId) {
      const chatId = await privateChatOf(app, personId);
      if (chatId === undefined) return;
      const reader = await readerOf(app, MESSAGES[(await chatSettings(app, chatId)).language], { personId });
      if (!reader) return;
      const to = { ...reader, chatId };
      while (!app.stopping.aborted && ((await transferFile(to)) || (await transferExport(to))));
    },
  };
}
