import type { CaseReadings, Reading } from "../app/shops/case-readings.ts";

const READING_NOTES: Record<Reading, string> = {
  reading: "are being read",
  starting: "have not been read yet",
  no_access: "need more rights on the token",
  failing: "could not be read at the last poll",
  off: "are not read",
};

/** For the command line. The alert for a missing right says what to add. */
export const readingsLine = ({ chats, claims }: CaseReadings) =>
  chats === claims
    ? `Chats and return claims ${READING_NOTES[chats]}.`
    : `Chats ${READING_NOTES[chats]}. Return claims ${READING_NOTES[claims]}.`;
