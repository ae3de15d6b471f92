CREATE TABLE "file_parts" (
	"job_id" bigint NOT NULL,
	"number" integer NOT NULL,
	"content" text NOT NULL,
	CONSTRAINT "file_parts_job_id_number_pk" PRIMARY KEY("job_id","number")
);
--> statement-breakpoint
CREATE TABLE "file_messages" (
	"job_id" bigint PRIMARY KEY NOT NULL,
	"telegram_file_id" text NOT NULL,
	"message_id" integer NOT NULL,
	"shown_version" integer DEFAULT 0 NOT NULL,
	"shown_at" timestamp with time zone DEFAULT now() NOT NULL,
	"failing_since" timestamp with time zone,
	"tries" integer DEFAULT 0 NOT NULL,
	"due_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "shop_groups" (
	"shop_id" bigint PRIMARY KEY NOT NULL,
	"chat_id" bigint NOT NULL,
	"topic_id" integer NOT NULL
);
--> statement-breakpoint
ALTER TABLE "file_jobs" ADD COLUMN "received" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "file_jobs" ADD COLUMN "version" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "file_jobs" ADD COLUMN "closing" jsonb;--> statement-breakpoint
ALTER TABLE "replies" ADD COLUMN "revision_floor" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "file_parts" ADD CONSTRAINT "file_parts_job_id_file_jobs_id_fk" FOREIGN KEY ("job_id") REFERENCES "public"."file_jobs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "file_messages" ADD CONSTRAINT "file_messages_job_id_file_jobs_id_fk" FOREIGN KEY ("job_id") REFERENCES "public"."file_jobs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "shop_groups" ADD CONSTRAINT "shop_groups_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
INSERT INTO "shop_groups" SELECT "id", "chat_id", "topic_id" FROM "shops" WHERE "chat_id" IS NOT NULL;--> statement-breakpoint
INSERT INTO "file_messages" ("job_id", "telegram_file_id", "message_id", "shown_version")
SELECT "id", "telegram_file_id", "message_id",
	CASE WHEN "shown_at" IS NULL OR "state" IN ('delivering', 'reporting') THEN -1 ELSE 0 END
FROM "file_jobs";--> statement-breakpoint
-- These now wait for the bot to fetch or to send something, and are dropped when they fall due.
UPDATE "file_jobs" SET "due_at" = now() + interval '7 days', "failing_since" = NULL, "tries" = 0
WHERE "state" <> 'drafting' AND NOT ("state" = 'ready' AND "shown_at" IS NOT NULL);--> statement-breakpoint
-- A shop that was restored earlier may have cards of lost drafts in its chats, under numbers that were given out again.
-- Its new drafts get numbers above those, and so does each that waits and was written since the restore.
UPDATE "replies" SET "revision_floor" = extract(epoch FROM now() - timestamptz '2026-01-01Z')::int
WHERE "expired_at" IS NULL AND "shop_id" IN (SELECT "shop_id" FROM "alerts" WHERE "topic" = 'restored');--> statement-breakpoint
WITH "renumbered" AS (
	INSERT INTO "revisions" ("reply_id", "number", "text", "flags", "source", "model", "from_person", "basis")
	SELECT "reply_id", "revision_floor", "draft"."text", "flags", "source", "model", "from_person", "basis"
	FROM "replies" JOIN "revisions" "draft" ON "reply_id" = "replies"."id" AND "number" = "revision"
	WHERE "revision_floor" > "revision" AND "state" IN ('awaiting_approval', 'needs_attention') AND "draft"."created_at" >
		(SELECT min("created_at") FROM "alerts" WHERE "topic" = 'restored' AND "shop_id" = "replies"."shop_id")
	RETURNING "reply_id"
)
UPDATE "replies" SET "revision" = "revision_floor", "version" = "version" + 1
WHERE "id" IN (SELECT "reply_id" FROM "renumbered");--> statement-breakpoint
ALTER TABLE "file_jobs" DROP COLUMN "telegram_file_id";--> statement-breakpoint
ALTER TABLE "file_jobs" DROP COLUMN "message_id";--> statement-breakpoint
ALTER TABLE "file_jobs" DROP COLUMN "shown_at";--> statement-breakpoint
ALTER TABLE "shops" DROP COLUMN "chat_id";--> statement-breakpoint
ALTER TABLE "shops" DROP COLUMN "topic_id";