/** What vendors' safety filters send with HTTP 200 in place of an answer, not always with a finish reason. */
const CANNED_REFUSALS = [
  "не могу обсуждать эту тему",
  "давайте поговорим о чем-нибудь еще",
  "в интернете есть много сайтов с информацией на эту тему",
  "не люблю менять тему разговора",
  "генеративные языковые модели не обладают собственным мнением",
  "как у нейросетевой языковой модели",
];

export function isCannedRefusal(text: string): boolean {
  const plain = text.toLowerCase().replaceAll("ё", "е").replace(/\s+/g, " ");
  return CANNED_REFUSALS.some((refusal) => plain.includes(refusal));
}
