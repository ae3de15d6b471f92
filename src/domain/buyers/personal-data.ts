import { hideContacts } from "./privacy.ts";

/** A chat's or a claim's text as it is stored: with no names, phones or addresses. */
export function hidePersonalData(text: string, _buyerName = ""): string {
  return hideContacts(text);
}
