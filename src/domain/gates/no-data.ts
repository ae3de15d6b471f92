import { fold } from "../text/fold.ts";

/** What the model answers when neither the card nor a fact answers a question. */
export const NO_DATA_MARKER = "НЕДОСТАТОЧНО_ДАННЫХ";

export function hasNoDataMarker(text: string): boolean {
  return /(?:недостаточно|nedostatochno)[\s\\_*-]{0,6}(?:данных|dann[yi])/.test(fold(text).text);
}

export function isDodge(text: string): boolean {
  return /не указан|нет информации|уточните у|передадим ваш вопрос/.test(fold(text).text);
}
