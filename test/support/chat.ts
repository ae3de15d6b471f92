import { expect } from "vitest";

export const labels = (message) => message.buttons.flat().map(({ text }) => text);

/** Gives a user of the Telegram stand-in ways to wait for the bot. */
export function inChat(user) {
  const current = ({ id, chatId }) => user.messages({ id: chatId }).find((message) => message.id === id);
  async function newest(after, texts) {
    const find = () =>
      user
        .messages()
        .findLast(({ id, fromBot, text }) => id > after && fromBot && texts.every((part) => text.includes(part)));
    await expect.poll(find, { message: `a message with ${texts}` }).toBeDefined();
    return find();
  }

  return Object.assign(user, {
    /** The newest message from the bot that has all these texts. */
    message: (...texts) => newest(0, texts),

    /** Sends a text, and waits for a later message that has all of `texts`. */
    say: (text, ...texts) => newest(user.send(text).id, texts),

    /** Waits until this very message has the text. */
    async shows(message, text) {
      await expect.poll(() => current(message)?.text).toContain(text);
      return current(message);
    },

    /** Taps the first button whose label has `label`, and returns the edited or new message that has all of `texts`. */
    async press(message, label, ...texts) {
      const before = current(message);
      const last = user.messages().at(-1).id;
      const button = before.buttons.flat().find(({ text }) => text.includes(label));
      expect(button, `«${label}» among ${labels(before)}`).toBeDefined();
      expect(await user.tap(before, button.data)).not.toMatchObject({ showAlert: true });
      const fits = ({ text }) => texts.every((part) => text.includes(part));
      const find = () =>
        [current(message)].find((now) => now && now.edits > before.edits && fits(now)) ??
        user.messages().findLast((other) => other.id > last && other.fromBot && fits(other));
      await expect.poll(find, { message: `after «${label}», a message with ${texts}` }).toBeDefined();
      return find();
    },
  });
}
