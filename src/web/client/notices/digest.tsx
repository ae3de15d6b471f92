import { Checkbox, Group, NativeSelect, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { webShops as en } from "../../../wording/en/web-shops.ts";
import { webShops as ru } from "../../../wording/ru/web-shops.ts";
import type { NoticeSettings } from "../../api/notices/settings.ts";
import { Panel } from "../layout.tsx";
import { reloadPerson } from "../requests.ts";
import { Trouble } from "../states.tsx";
import { inLanguage, named } from "../texts.ts";
import { HourChoice, save, useChoices, words } from "./shared.tsx";

const { zones: CITIES } = inLanguage(ru, en).settings;

function zoneLabel(timeZone: string): string {
  return `${named(CITIES, timeZone)} · ${new Date().toLocaleTimeString("ru", { timeZone, timeStyle: "short" })}`;
}

export function Digest({ settings, setsZone }: { settings: NoticeSettings; setsZone: boolean }) {
  const { digest: texts } = words;
  const { shown, change, error } = useChoices("digest", settings.digest);
  const zone = useMutation({
    mutationFn: (chosen: string) => save("time-zone", { time_zone: chosen }),
    onSuccess: reloadPerson,
  });
  const zones = [...new Set([...Object.keys(CITIES), settings.time_zone])].map((value) => ({
    value,
    label: zoneLabel(value),
  }));
  const hasTelegram = settings.telegram === "reachable" || settings.telegram === "unreachable";
  return (
    <Panel title={texts.title} hint={texts.about}>
      <Checkbox
        label={texts.wanted}
        checked={shown.wanted}
        onChange={({ target }) => change({ wanted: target.checked })}
      />
      <Group gap="sm" align="end">
        <HourChoice
          label={texts.hour}
          value={shown.hour}
          disabled={!shown.wanted}
          onChange={(hour) => change({ hour })}
        />
        {setsZone ? (
          <NativeSelect
            label={texts.zone}
            data={zones}
            value={zone.isPending ? zone.variables : settings.time_zone}
            onChange={({ target }) => zone.mutate(target.value)}
          />
        ) : (
          <Text size="sm" c="dimmed" pb={8}>
            {zoneLabel(settings.time_zone)}
          </Text>
        )}
      </Group>
      {shown.wanted && !hasTelegram && !(settings.smtp && settings.mail) && <Text size="sm">{texts.nowhere}</Text>}
      <Trouble error={error ?? zone.error} />
    </Panel>
  );
}
