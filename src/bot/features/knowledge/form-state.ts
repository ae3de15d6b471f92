import { z } from "zod";
import { ENTRY_KINDS } from "../../../domain/knowledge/entry.ts";
import { defineButton, defineInput, wholeNumber } from "../../actions.ts";

const STEPS = ["scope", "brand", "category", "article", "topic", "text", "preview"] as const;
export type Step = (typeof STEPS)[number];

const name = z.string().nullable();
const entrySchema = z.object({
  kind: z.enum(ENTRY_KINDS),
  productId: name,
  brand: name,
  category: name,
  topic: name,
  article: name,
  question: z.string(),
  answer: z.string(),
});

const formSchema = z.object({
  shopId: z.int(),
  /** The entry that is being corrected. */
  editing: z.object({ factId: z.int(), version: z.int() }).optional(),
  entry: entrySchema,
  /** What is still to be asked, the current step first. With none, the form shows its preview. */
  steps: z.array(z.enum(STEPS)),
  /** What the buttons of the current step choose, by their place. Null is the whole shop, or no topic. */
  choices: z.array(name).default([]),
});
export type Form = z.output<typeof formSchema>;

export const stepOf = ({ steps }: Form): Step => steps[0] ?? "preview";

// An unsaved entry is too long for a button, so it is kept as the input request of the message that shows it.
export const FORM = defineInput({ name: "entry", permission: "decide" }, formSchema);

const onForm = (button: string) => ({ name: button, permission: "decide", keepsInputRequests: true }) as const;
/** The step that showed it, so that a second tap does not answer the next step too; then the choice. */
export const PICK = defineButton(onForm("entryPick"), z.enum(STEPS), wholeNumber);
export const GO_TO = defineButton(onForm("entryStep"), z.enum(STEPS));
export const SAVE = defineButton(onForm("entrySave"));
