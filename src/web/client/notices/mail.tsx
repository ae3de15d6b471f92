import { Alert, Checkbox, Divider, Group, NativeSelect, Stack, Text } from "@mantine/core";
import { MAIL_TOPICS, TELEGRAM_PATIENCE_MINUTES } from "../../../domain/mail.ts";
import type { NoticeSettings } from "../../api/notices/settings.ts";
import { Panel } from "../layout.tsx";
import { Trouble } from "../states.tsx";
import { timeOf } from "../texts.ts";
import { Address } from "./address.tsx";
import { HourChoice, useChoices, words } from "./shared.tsx";

const { mail: texts } = words;

const NIGHT = { from: 22, until: 8 };
const LANGUAGES = [
  { value: "ru", label: "Русский" },
  { value: "en", label: "English" },
];

interface ChoicesProps {
  mailbox: NonNullable<NoticeSettings["mail"]>;
  telegram: NoticeSettings["telegram"];
  decides: boolean;
}

function Choices({ mailbox, telegram, decides }: ChoicesProps) {
  const { shown, change, error } = useChoices("mail", mailbox);
  const { quiet } = shown;
  return (
    <>
      {mailbox.failing_since && (
        <Alert color="red" p="xs">
          {texts.failing(timeOf(mailbox.failing_since))}
        </Alert>
      )}
      {telegram !== "reachable" && <Text size="sm">{texts.everything[telegram]}</Text>}
      <Divider />
      {(telegram === "reachable" || telegram === "unreachable") && (
        <>
          <Stack role="group" aria-label={texts.always} gap="xs">
            <Text size="sm" fw={600}>
              {texts.always}
            </Text>
            {MAIL_TOPICS.filter((topic) => decides || topic !== "urgent").map((topic) => (
              <Checkbox
                key={topic}
                label={texts.topics[topic]}
                checked={shown[topic]}
                onChange={({ target }) => change({ [topic]: target.checked })}
              />
            ))}
            <Text size="sm" c="dimmed">
              {texts.otherwise(TELEGRAM_PATIENCE_MINUTES)}
            </Text>
          </Stack>
          <Divider />
        </>
      )}
      <Checkbox
        label={texts.quiet}
        description={texts.aboutQuiet}
        checked={quiet !== null}
        onChange={({ target }) => change({ quiet: target.checked ? NIGHT : null })}
      />
      {quiet && (
        <Group gap="sm" pl={32}>
          <HourChoice
            label={texts.from}
            value={quiet.from}
            without={quiet.until}
            onChange={(from) => change({ quiet: { ...quiet, from } })}
          />
          <HourChoice
            label={texts.until}
            value={quiet.until}
            without={quiet.from}
            onChange={(until) => change({ quiet: { ...quiet, until } })}
          />
        </Group>
      )}
      <NativeSelect
        label={texts.language}
        w={165}
        data={LANGUAGES}
        value={shown.language}
        onChange={({ target }) => change({ language: target.value === "en" ? "en" : "ru" })}
      />
      <Trouble error={error} />
    </>
  );
}

export function Mail({ settings, decides }: { settings: NoticeSettings; decides: boolean }) {
  const { smtp, mail, telegram } = settings;
  return (
    <Panel title={texts.title} hint={smtp ? texts.about : texts.noSmtp}>
      {(smtp || mail) && <Address confirmed={mail?.address} unconfirmed={settings.unconfirmed_address} />}
      {smtp && mail && <Choices mailbox={mail} telegram={telegram} decides={decides} />}
    </Panel>
  );
}
