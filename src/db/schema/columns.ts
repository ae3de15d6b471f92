import { bigint, timestamp } from "drizzle-orm/pg-core";

export const serialId = () => bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity();
/** Row ids, Telegram ids and nanoroubles all fit in the 53 bits of a number. */
export const wholeNumber = () => bigint({ mode: "number" });
export const moment = () => timestamp({ withTimezone: true });
export const createdAt = () => moment().notNull().defaultNow();
