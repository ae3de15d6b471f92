export function day(moment: Date, timeZone: string): string {
  return moment.toLocaleDateString("ru-RU", { timeZone });
}

/** Such as «26.12, 09:30». */
export function dayAndTime(moment: Date, timeZone: string): string {
  return moment.toLocaleString("ru-RU", {
    timeZone,
    day: "2-digit",
    month: "2-digit",
    hour: "2-digit",
    minute: "2-digit",
  });
}
