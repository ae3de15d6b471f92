import { mountAttachments } from "./attachments.js";
import { button, byId, element, setText, syncList } from "./dom.js";
import { language, t } from "./language.js";
import { drawMessage, messageRows } from "./message.js";
import { copy, showAlert, toast } from "./notices.js";

const NEAR_BOTTOM_PX = 80;
/** A message that comes this soon after a tap is taken as its answer, and is scrolled to. */
const ANSWER_MS = 3000;

/** Wires up the chat. `show` draws the state, and `paste` puts text into the message field. */
export function mountChat(post) {
  const list = byId("messages");
  const composer = byId("composer");
  const input = composer.elements.text;
  /** The newest message seen in each chat. */
  const seen = new Map();
  const closedPrompts = new Set();
  let telegram;
  let view = { person: undefined, inGroup: false };
  let prompt;
  let following = true;
  let tapped;

  const person = () => telegram.people.find(({ id }) => id === view.person);
  const newestId = () => (view.inGroup ? telegram.group : person()).messages.at(-1)?.id;
  const promptKey = (message) => `${view.person} ${message?.chatId} ${message?.id}`;
  const act = (path, body) => post(`chat/${path}`, { ...view, language, ...body });

  function switchTo(next) {
    view = { ...view, ...next };
    following = true;
    draw();
  }

  async function tap(node, messageId, data) {
    node.ariaBusy = "true";
    tapped = { at: performance.now(), newest: newestId() };
    const answer = await act("taps", { messageId, data }).catch((error) => ({ text: error.message }));
    node.ariaBusy = "false";
    if (answer.text) (answer.showAlert ? showAlert : toast)(answer.text);
  }

  async function submit(path, body) {
    // The bot may delete the answer, as it does a token, and the prompt must not open again.
    const answered = promptKey(prompt);
    following = true;
    await act(path, body);
    closedPrompts.add(answered);
  }

  function sendCommand(command, payload) {
    const addressed = view.inGroup && !command.includes("@") ? `${command}@${telegram.bot}` : command;
    submit("messages", { text: payload ? `${addressed} ${payload}` : addressed }).catch(({ message }) =>
      toast(message),
    );
  }

  /** True if the link leads to the bot, also from inside a link that shares it. */
  function openBotLink(href) {
    const url = URL.parse(URL.parse(href)?.searchParams.get("url") ?? href);
    if (url?.host !== "t.me" || url.pathname !== `/${telegram.bot}`) return false;
    const inGroup = url.searchParams.has("startgroup");
    const open = (id) => {
      byId("open-as").close();
      switchTo({ person: id, inGroup });
      sendCommand("/start", url.searchParams.get(inGroup ? "startgroup" : "start"));
    };
    byId("openers").replaceChildren(
      ...telegram.people.map(({ id, name }) => button(name, () => open(id), { className: "choice" })),
    );
    byId("open-as").showModal();
    return true;
  }

  function drawCommand({ command, description }) {
    const run = () => {
      byId("menu").close();
      sendCommand(`/${command}`);
    };
    const node = button(description, run, { className: "choice" });
    node.append(element("small", { textContent: `/${command}` }));
    return node;
  }

  function showSwitcher(open) {
    if (list.checkVisibility()) seen.set(open.id, open.messages.at(-1)?.id);
    const unread = ({ id, messages }) => messages.filter((it) => it.fromBot && it.id > (seen.get(id) ?? 0)).length;
    const choices = [
      ...telegram.people.map((it, n) => ({
        label: n === 0 ? `${it.name}, ${t("seller")}` : it.name,
        next: { person: it.id, inGroup: false },
        chat: it,
      })),
      { label: t("Group"), next: { inGroup: true }, chat: telegram.group },
    ];
    syncList(
      byId("people"),
      choices.map(({ chat, ...choice }) => ({ ...choice, count: unread(chat), ariaPressed: String(chat === open) })),
      ({ label, next, count, ariaPressed }) => {
        const node = button(label, () => switchTo(next), { ariaPressed });
        if (count > 0) node.append(element("span", { className: "badge", textContent: count }));
        return node;
      },
    );
    setText(byId("unread"), String(unread(open) || ""));
  }

  function showPrompt(messages) {
    // A prompt stays open until the person sends something after it.
    const latest = messages.findLast(({ forceReply, sender }) => forceReply || sender.id === view.person);
    const previous = promptKey(prompt);
    prompt = latest?.forceReply && !closedPrompts.has(promptKey(latest)) ? latest : undefined;
    byId("replying").hidden = !prompt;
    setText(byId("replying-text"), prompt?.text ?? "");
    input.placeholder = prompt?.placeholder ?? t("Message");
    if (prompt && promptKey(prompt) !== previous) {
      input.focus({ preventScroll: true });
      following = true;
    }
  }

  function follow() {
    if (following) list.scrollTop = list.scrollHeight;
  }

  function draw() {
    const chat = view.inGroup ? telegram.group : person();
    const commands = view.inGroup ? person().groupCommands : person().commands;
    setText(byId("chat-title"), view.inGroup ? chat.name : "Otklik");
    setText(byId("chat-status"), t("You are {}", person().name));
    byId("start").hidden = view.inGroup || chat.messages.length > 0;
    composer.hidden = !byId("start").hidden;
    list.dataset.hint = t(
      view.inGroup ? "Send /here to get a shop's cards in this group." : "Tap Start to meet the bot.",
    );
    // The bot has a language of its own, which its menu gives away.
    const help = !view.inGroup && commands.find(({ command }) => command === "help");
    byId("bot-language").hidden = !help || composer.hidden || /[а-я]/.test(help.description) === (language === "ru");
    byId("no-commands").hidden = commands.length > 0;
    syncList(byId("commands"), commands, drawCommand);
    showSwitcher(chat);
    showPrompt(chat.messages);
    const changed = syncList(list, messageRows(chat.messages, view.person), (message) =>
      drawMessage(message, (node, data) => tap(node, message.id, data)),
    );
    if (tapped && newestId() > tapped.newest) {
      following ||= performance.now() - tapped.at < ANSWER_MS;
      tapped = undefined;
    }
    if (changed) follow();
  }

  list.addEventListener("scroll", () => {
    if (list.checkVisibility()) following = list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_BOTTOM_PX;
  });
  // A picture has no height until it loads, and neither has a tab until it is shown.
  list.addEventListener("load", follow, true);
  new ResizeObserver(follow).observe(list);
  list.addEventListener("click", (event) => {
    const node = event.target.closest("a, .bot_command, code");
    if (node?.matches(".bot_command")) sendCommand(node.textContent);
    else if (node && openBotLink(node.href)) event.preventDefault();
    else if (node?.matches("code")) copy(node.textContent);
  });
  composer.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = input.value;
    if (!text.trim()) return;
    input.value = "";
    submit("messages", { text, replyTo: prompt?.id }).catch((error) => {
      input.value = text;
      toast(error.message);
    });
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    composer.requestSubmit();
  });
  byId("start").addEventListener("click", () => sendCommand("/start"));
  byId("bot-language").addEventListener("click", () => sendCommand("/language"));
  byId("cancel-reply").addEventListener("click", () => {
    closedPrompts.add(promptKey(prompt));
    draw();
  });
  const showSamples = mountAttachments((file) => submit("files", { ...file, replyTo: prompt?.id }));

  return {
    show(state) {
      telegram = state.telegram;
      byId("real-telegram").hidden = telegram !== null;
      list.hidden = telegram === null;
      if (!telegram) return;
      view.person ??= telegram.people[0].id;
      showSamples(state.samples, telegram.maxFileSize);
      draw();
    },
    paste(text) {
      byId("chat-tab").checked = true;
      input.value = [input.value.trim(), text].filter(Boolean).join(" ");
      input.focus();
    },
  };
}
