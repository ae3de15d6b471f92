import { alerts } from "./alerts.ts";
import { analyst } from "./analyst.ts";
import { basics } from "./basics.ts";
import { caseCard } from "./case-card.ts";
import { caseReports } from "./case-reports.ts";
import { cases } from "./cases.ts";
import { drafts } from "./drafts.ts";
import { evals } from "./evals.ts";
import { facts } from "./facts.ts";
import { files } from "./files.ts";
import { knowledge } from "./knowledge.ts";
import { learning } from "./learning.ts";
import { models } from "./models.ts";
import { notices } from "./notices.ts";
import { people } from "./people.ts";
import { queue } from "./queue.ts";
import { reports } from "./reports.ts";
import { salesFiles } from "./sales-files.ts";
import { search } from "./search.ts";
import { server } from "./server.ts";
import { shopHistory } from "./shop-history.ts";
import { shops } from "./shops.ts";
import { studies } from "./studies.ts";
import { voice } from "./voice.ts";
import { web } from "./web.ts";

export const ru = {
  ...basics,
  ...drafts,
  ...queue,
  ...people,
  ...facts,
  ...alerts,
  ...shops,
  ...voice,
  ...reports,
  ...files,
  cases,
  caseReports,
  caseCard,
  knowledge,
  models,
  evals,
  salesFiles,
  search,
  shopHistory,
  server,
  notices,
  analyst,
  studies,
  learning,
  web,
};
