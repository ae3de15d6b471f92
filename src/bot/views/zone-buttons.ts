import { chunk } from "es-toolkit";
import { ticked } from "../screen.ts";

/** Russia's. The command line takes any. */
export const ZONES = [
  "Europe/Kaliningrad",
  "Europe/Moscow",
  "Europe/Samara",
  "Asia/Yekaterinburg",
  "Asia/Omsk",
  "Asia/Krasnoyarsk",
  "Asia/Irkutsk",
  "Asia/Yakutsk",
  "Asia/Vladivostok",
  "Asia/Magadan",
  "Asia/Kamchatka",
] as const;

export const timeIn = (timeZone: string) => new Date().toLocaleTimeString("ru-RU", { timeZone, timeStyle: "short" });

/** Each zone by the time that it has now, which people know better than its name. */
export function zoneRows(current: string, dataOf: (zone: (typeof ZONES)[number]) => string) {
  return chunk(
    ZONES.map((zone) => ({ text: ticked(zone === current, timeIn(zone)), callback_data: dataOf(zone) })),
    4,
  );
}
