import { Checkbox, Group, NativeSelect, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { timeIn, ZONES } from "../../../domain/zones.ts";
import type { NoticeSettings } from "../../api/notices/settings.ts";
import { Panel } from "../layout.tsx";
import { reloadPerson } from "../requests.ts";
import { Trouble } from "../states.tsx";
import { language } from "../texts.ts";
import { HourChoice, save, useChoices, words } from "./shared.tsx";

function zoneLabel(timeZone: string): string {
  const parts = new Intl.DateTimeFormat(language, { timeZone, timeZoneName: "shortGeneric" }).formatToParts();
  return words.digest.zoneAt(parts.find(({ type }) => type === "timeZoneName")?.value ?? timeZone, timeIn(timeZone));
}

export function Digest({ settings, setsZone }: { settings: NoticeSettings; setsZone: boolean }) {
  const { digest: texts } = words;
  const { shown, change, error } = useChoices("digest", settings.digest);
  const zone = useMutation({
    mutationFn: (chosen: string) => save("time-zone", { time_zone: chosen }),
    onSuccess: reloadPerson,
  });
  const zones = [...new Set([...ZONES, settings.time_zone])].map((value) => ({ value, label: zoneLabel(value) }));
  const hasTelegram = settings.telegram === "reachable" || settings.telegram === "unreachable";
  return (
    <Panel title={texts.title} hint={texts.about}>
      <Checkbox label={texts.wanted} checked={shown.wanted} onChange={({ target }) => change({ wanted: target.checked })} />
      <Group gap="sm" align="end">
        <HourChoice label={texts.hour} value={shown.hour} disabled={!shown.wanted} onChange={(hour) => change({ hour })} />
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
