CREATE TABLE "telegram_accounts" (
	"user_id" bigint PRIMARY KEY NOT NULL,
	"person_id" bigint NOT NULL,
	CONSTRAINT "telegram_accounts_person" UNIQUE("person_id")
);
--> statement-breakpoint
ALTER TABLE "members" ALTER COLUMN "id" ADD GENERATED ALWAYS AS IDENTITY (sequence name "members_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1);--> statement-breakpoint
ALTER TABLE "telegram_accounts" ADD CONSTRAINT "telegram_accounts_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "removals" RENAME COLUMN "person_id" TO "user_id";--> statement-breakpoint
-- Until now a person's id was their Telegram id. They keep it, since histories and buttons hold it, and new ids follow the largest.
INSERT INTO "telegram_accounts" ("user_id", "person_id") SELECT "id", "id" FROM "members";--> statement-breakpoint
SELECT setval('members_id_seq', max("id")) FROM "members" HAVING count(*) > 0;
