import type { Member } from "../app/access/rights.ts";
import { identify } from "../app/access/sign-in.ts";
import type { Backend } from "../app/app.ts";
import { may } from "../domain/people.ts";
import { MESSAGES, type Messages } from "../wording/messages.ts";
import type { Command, Features } from "./features.ts";
import { chatSettings, privateChats } from "./store/chats.ts";

function listed({ commands }: Features, t: Messages, fits: (command: Command) => boolean) {
  return [...commands.values()].flatMap((command) =>
    command.describe && fits(command) ? { command: command.name, description: command.describe(t) } : [],
  );
}

/** The commands that a person's role allows in their private chat. */
export function commandsFor(features: Features, t: Messages, member: Member) {
  return listed(features, t, ({ permission, where }) => where !== "group" && may(member, permission));
}

/** Makes a private chat's menu fit its person's role and language, or takes it away. It is only a convenience, so it may fail. */
export async function refreshMenu(app: Backend, features: Features, chatId: number): Promise<void> {
  const [member, { language }] = await Promise.all([identify(app, { telegramId: chatId }), chatSettings(app, chatId)]);
  const scope = { type: "chat", chat_id: chatId } as const;
  await (member
    ? features.api.setMyCommands(commandsFor(features, MESSAGES[language], member), { scope })
    : features.api.deleteMyCommands({ scope })
  ).catch((err) => app.log.debug({ chatId, err }, "a menu was not set"));
}

/** Strangers see only /start, and groups only what works there. */
export async function setMenus(app: Backend, features: Features): Promise<void> {
  for (const [t, language_code] of [[MESSAGES.ru], [MESSAGES.en, "en"]] as const) {
    await features.api.setMyCommands([{ command: "start", description: t.commands.start }], { language_code });
    const inGroups = listed(features, t, ({ where = "private" }) => where !== "private");
    await features.api.setMyCommands(inGroups, { language_code, scope: { type: "all_group_chats" } });
  }
  for (const id of await privateChats(app)) if (!app.stopping.aborted) await refreshMenu(app, features, id);
}
