import type { Backend } from "../../app/app.ts";
import type { Features } from "../features.ts";
import { exportFeature } from "./files/export.ts";
import { historyImportsFeature } from "./files/history-imports.ts";
import { retentionFeature } from "./files/retention.ts";
import { salesImportsFeature } from "./files/sales-imports.ts";
import { transferWork } from "./files/transfers.ts";
import { uploadsFeature } from "./files/uploads.ts";

export function filesFeature(app: Backend, features: Features): void {
  for (const add of [uploadsFeature, salesImportsFeature, historyImportsFeature, exportFeature, retentionFeature])
    add(app, features);
  features.work.push(transferWork(app, features));
}
