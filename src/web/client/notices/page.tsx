import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { may } from "../../../domain/people.ts";
import type { Person } from "../../api/account.ts";
import type { NoticeSettings } from "../../api/notices/settings.ts";
import { Confirmed, Page, Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loaded } from "../states.tsx";
import { t } from "../texts.ts";
import { Alarms } from "./alarms.tsx";
import { Digest } from "./digest.tsx";
import { Mail } from "./mail.tsx";
import { SETTINGS_KEY, save, words } from "./shared.tsx";

function BuyersWords({ hidden, maySet }: { hidden: boolean; maySet: boolean }) {
  const { words: texts } = words;
  return (
    <Panel title={texts.title}>
      <Text size="sm">{hidden ? texts.hidden : texts.shown}</Text>
      {maySet && (
        <Group>
          <Confirmed
            label={hidden ? texts.show : texts.hide}
            question={hidden ? texts.showQuestion : texts.hideQuestion}
            act={() => save("links-only", { links_only: !hidden })}
          />
        </Group>
      )}
    </Panel>
  );
}

export default function NoticesPage({ person }: { person: Person }) {
  const stored = useQuery({ queryKey: SETTINGS_KEY, queryFn: () => api.get<NoticeSettings>("/notices/settings") });
  const isOwner = may(person, "manage");
  return (
    <Page title={t.sections.notices}>
      <Alarms />
      <Loaded query={stored}>
        {(settings) => (
          <>
            <Mail settings={settings} decides={may(person, "decide")} />
            <Digest settings={settings} setsZone={isOwner} />
            {settings.telegram !== "no_bot" && (isOwner || settings.links_only) && (
              <BuyersWords hidden={settings.links_only} maySet={isOwner} />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
