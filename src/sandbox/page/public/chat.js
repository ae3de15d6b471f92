import { byId, clockTime, element, setText, syncList } from "./dom.js";
import { richText } from "./rich-text.js";

const TOAST_MS = 4000;
const NEAR_BOTTOM_PX = 80;

/** Wires up the chat and returns the function that shows its messages. */
export function mountChat(post) {
  const list = byId("messages");
  const composer = byId("composer");
  const input = composer.elements.text;
  let prompt;
  let dismissedPromptId;
  let toastTimer;

  function toast(text) {
    byId("toast").textContent = text;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
  }

  async function tap(node, messageId, data) {
    node.ariaBusy = "true";
    const answer = await post("chat/taps", { messageId, data }).catch((error) => ({ text: error.message }));
    node.ariaBusy = "false";
    if (!answer.text) return;
    if (!answer.showAlert) return toast(answer.text);
    byId("alert-text").textContent = answer.text;
    byId("alert").showModal();
  }

  function drawButton(message, { text, data, url, style = "" }) {
    const look = { textContent: text, className: style };
    if (url) return element("a", { ...look, href: url, target: "_blank", rel: "noreferrer" });
    const node = element("button", { ...look, type: "button", disabled: data === undefined });
    node.addEventListener("click", () => tap(node, message.id, data));
    return node;
  }

  function drawMessage(message) {
    const time = `${message.edits > 0 ? "edited " : ""}${clockTime(new Date(message.date * 1000))}`;
    return element(
      "article",
      {
        className: message.fromBot ? "message" : "message own",
        ariaLabel: message.fromBot ? "From the bot" : "From you",
      },
      element(
        "div",
        { className: "bubble" },
        message.quoted && element("div", { className: "quoted", textContent: message.quoted }),
        element("div", { className: "text" }, ...richText(message.text, message.entities)),
        element("time", { textContent: time }),
      ),
      ...message.buttons.map((row) =>
        element("div", { className: "buttons" }, ...row.map((button) => drawButton(message, button))),
      ),
    );
  }

  function showPrompt(message) {
    const previousId = prompt?.id;
    prompt = message?.id === dismissedPromptId ? undefined : message;
    byId("replying").hidden = !prompt;
    setText(byId("replying-text"), prompt?.text ?? "");
    input.placeholder = prompt?.placeholder ?? "Message";
    if (prompt && prompt.id !== previousId) {
      input.focus({ preventScroll: true });
      list.scrollTop = list.scrollHeight;
    }
  }

  async function send(text) {
    input.value = "";
    try {
      await post("chat/messages", { text, replyTo: prompt?.id });
      list.scrollTop = list.scrollHeight;
    } catch (error) {
      input.value = text;
      toast(error.message);
    }
  }

  composer.addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim()) send(input.value);
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    composer.requestSubmit();
  });
  byId("start").addEventListener("click", () => send("/start"));
  byId("cancel-reply").addEventListener("click", () => {
    dismissedPromptId = prompt?.id;
    showPrompt(undefined);
  });

  return (messages) => {
    byId("real-telegram").hidden = messages !== null;
    byId("start").hidden = messages?.length !== 0;
    list.hidden = messages === null;
    composer.hidden = messages === null;
    if (!messages) return;

    const following = list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_BOTTOM_PX;
    const texts = new Map(messages.map(({ id, text }) => [id, text]));
    const rows = messages.map((message) => ({ ...message, quoted: texts.get(message.replyTo) }));
    if (syncList(list, rows, drawMessage) && following) list.scrollTop = list.scrollHeight;

    // A prompt stays open until the person sends something after it.
    const latest = messages.findLast((message) => message.forceReply || !message.fromBot);
    showPrompt(latest?.forceReply ? latest : undefined);
  };
}
