/** A case is a buyer's chat or return claim. */
export const CASE_KINDS = ["chat", "claim"] as const;
export type CaseKind = (typeof CASE_KINDS)[number];

/** A buyer's photo, video or file. Only its marketplace's adapter can read `ref`, which no front end is given. */
export interface Attachment {
  kind: "image" | "video" | "file";
  ref: string;
}

export const LARGEST_ATTACHMENT_BYTES = 50 * 1024 * 1024;

/** Amounts are in hundredths of the currency, which is an ISO code such as RUB. */
export interface Price {
  amount: number;
  currency: string;
}

/** When the marketplace stops waiting for the seller. Only one that it has `stated` may be shown as fact. */
export interface Deadline {
  hours: number;
  source: "stated" | "reported";
}
