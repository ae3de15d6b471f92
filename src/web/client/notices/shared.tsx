import { NativeSelect } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { webNotices as en } from "../../../wording/en/web-notices.ts";
import { webNotices as ru } from "../../../wording/ru/web-notices.ts";
import type { NoticeSettings } from "../../api/notices/settings.ts";
import { api, queries } from "../requests.ts";
import { inLanguage } from "../texts.ts";

export const words = inLanguage(ru, en);

export const SETTINGS_KEY = ["notices", "settings"];

export const reloadSettings = () => queries.invalidateQueries({ queryKey: SETTINGS_KEY });

export async function save(path: string, body: object): Promise<void> {
  queries.setQueryData(SETTINGS_KEY, await api.post<NoticeSettings>(`/notices/${path}`, body));
}

/** Saves each change at once, in order. `shown` already has the last one while it is on its way. */
export function useChoices<Choices extends object>(path: string, stored: Choices) {
  const saving = useMutation({ scope: { id: path }, mutationFn: (change: Partial<Choices>) => save(path, change) });
  const shown: Choices = saving.isPending ? { ...stored, ...saving.variables } : stored;
  return { shown, change: saving.mutate, error: saving.error };
}

const HOURS = Array.from({ length: 24 }, (_, hour) => hour);

interface HourProps {
  label: string;
  value: number;
  without?: number;
  disabled?: boolean;
  onChange(hour: number): void;
}

export function HourChoice({ value, without, onChange, ...rest }: HourProps) {
  const data = HOURS.filter((hour) => hour !== without).map((hour) => ({ value: `${hour}`, label: `${hour}:00` }));
  return (
    <NativeSelect
      {...rest}
      w={110}
      data={data}
      value={value}
      onChange={({ target }) => onChange(Number(target.value))}
    />
  );
}
