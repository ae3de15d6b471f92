import { models as enModels } from "../../../wording/en/models.ts";
import { reports as enReports } from "../../../wording/en/reports.ts";
import { webBudget as en } from "../../../wording/en/web-budget.ts";
import { models as ruModels } from "../../../wording/ru/models.ts";
import { reports as ruReports } from "../../../wording/ru/reports.ts";
import { webBudget as ru } from "../../../wording/ru/web-budget.ts";
import { inLanguage } from "../texts.ts";

export const words = inLanguage(ru, en);
export const models = inLanguage(ruModels, enModels);
export const { budget, outOf } = inLanguage(ruReports, enReports).reports;
