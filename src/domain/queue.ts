export const QUEUE_FILTERS = ["all", "urgent", "chats", "claims", "questions", "complaints", "clean"] as const;
export type QueueFilter = (typeof QUEUE_FILTERS)[number];

/** With this many waiting, only urgent cards are pushed, and a summary announces the rest. */
export const FULL_QUEUE = 5;
