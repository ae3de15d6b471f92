// Turns a row of the access table into updates, and reports what the bot said to them.
import { expect } from "vitest";
import { saveInputRequest } from "../../src/bot/store/input-requests.ts";

const isMaker = (value) => typeof value === "function";
const combinations = (choices) =>
  choices.reduce((all, one) => all.flatMap((some) => one.map((v) => [...some, v])), [[]]);
const slotsOf = ({ ids = [], subject = {} }) => [...ids, ...Object.values(subject)];

export const makersOf = (action) => slotsOf(action).filter(isMaker);

/** The values of an action's `ids` or `subject`, with new rows of this business and person. */
export async function plant(action, at) {
  const values = [];
  for (const slot of slotsOf(action)) values.push(isMaker(slot) ? await slot(at) : slot);
  return values;
}

/** Each way to mix somebody else's ids with one's own, as a check of only the first id would let through. */
export async function mixes(action, foreign, at) {
  if (makersOf(action).length < 2) return [foreign];
  const own = await plant(action, at);
  return combinations(foreign.map((value, index) => [...new Set([value, own[index]])])).slice(0, -1);
}

/** What there is to send for these values. A button is sent with every choice of its enums. */
export function inputs(features, { kind, name, subject = {}, text }, values) {
  if (kind === "commands") return [{ text: `/${name}` }];
  if (kind === "files") return [{ document: { name: "reviews.zip", bytes: "PK" } }];
  if (kind === "inputs") {
    const filled = Object.fromEntries(Object.keys(subject).map((key, index) => [key, values[index]]));
    return [{ text, request: { purpose: name, subject: filled } }];
  }
  const left = [...values];
  const parts = features.buttons.get(name).parts.map((part) => part.options ?? [left.shift()]);
  return combinations(parts).map((args) => ({ data: [name, ...args].join(":") }));
}

/** A person in their private chat or in a group, with a message of the bot's there to tap on. */
export async function seat(rig, person, group) {
  const { id } = person.send("/cancel", { group });
  const find = () => person.messages(group).find((message) => message.id > id && message.fromBot);
  await expect.poll(find, { interval: 5 }).toBeDefined();
  return seatUnder(rig, person, group, find());
}

export function seatUnder(rig, person, group, message) {
  const { chatId } = message;
  const tap = (data) => person.tap({ ...message, buttons: [] }, data);

  /** Resolves when the handler has ended. */
  async function send({ data, text, request, document }) {
    const from = rig.telegram.calls.length;
    if (request) {
      // Any new message will do as the question. One that is sent as to a group does not reach the bot.
      const { id: messageId } = person.send("?", { group: { id: chatId } });
      await saveInputRequest(rig.app, { ...request, chatId, messageId, personId: person.personId });
      person.send(text, { group, replyTo: messageId, mention: true });
    } else if (text) person.send(text, { group, mention: true });
    if (document) person.sendDocument(document, { group, mention: true });
    const answer = data && (await tap(data));
    const alert = answer?.showAlert ? answer.text : undefined;
    // A chat's updates are handled in order, so the answer to one more tap shows that the others are done.
    if (!alert) await tap("none");
    return { alert, messages: sentTo(rig, [chatId, person.id], from).map(({ text }) => text ?? "") };
  }
  return { send };
}

/** Every message and edit, including those that a later edit has replaced. */
export function sentTo(rig, chatIds, from = 0) {
  return rig.telegram.calls
    .slice(from)
    .map(({ payload }) => payload)
    .filter((payload) => chatIds.includes(Number(payload?.chat_id)));
}
