import type { Backend } from "../../app/app.ts";
import type { Features } from "../features.ts";
import { conversationFeature } from "./analyst/conversation.ts";
import { definitionsFeature, metricsFeature } from "./analyst/menus.ts";

export function analystFeature(app: Backend, features: Features): void {
  for (const add of [conversationFeature, metricsFeature, definitionsFeature]) add(app, features);
}
