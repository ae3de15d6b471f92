import type { App } from "../../app/app.ts";
import type { Features } from "../features.ts";
import { exportFeature } from "./files/export.ts";
import { retentionFeature } from "./files/retention.ts";
import { uploadsFeature } from "./files/uploads.ts";

export function filesFeature(app: App, features: Features): void {
  for (const add of [uploadsFeature, exportFeature, retentionFeature]) add(app, features);
}
