import type { Backend } from "../../app/app.ts";
import type { Features } from "../features.ts";
import { formFeature } from "./knowledge/form.ts";
import { listFeature } from "./knowledge/list.ts";
import { tablesFeature } from "./knowledge/tables.ts";

export function knowledgeFeature(app: Backend, features: Features): void {
  for (const add of [listFeature, formFeature, tablesFeature]) add(app, features);
}
