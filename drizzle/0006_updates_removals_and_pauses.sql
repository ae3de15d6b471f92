CREATE TABLE "updates" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "updates_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"key" text NOT NULL,
	"sealed" text,
	"restarts" smallint DEFAULT 0 NOT NULL,
	"begun" boolean DEFAULT false NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "updates_once" UNIQUE("key")
);
--> statement-breakpoint
CREATE TABLE "removals" (
	"person_id" bigint PRIMARY KEY NOT NULL,
	"removed_by" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "replies" ADD COLUMN "deleted_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "shops" ADD COLUMN "pause_id" text;--> statement-breakpoint
CREATE INDEX "updates_time" ON "updates" USING btree ("created_at");--> statement-breakpoint
-- No screen said that "all shops" included later ones, and with one shop nobody was asked. Everybody keeps today's shops.
UPDATE "members" m SET "shop_ids" = array(SELECT id FROM "shops" WHERE workspace_id = m.workspace_id AND deleted_by IS NULL ORDER BY id)
WHERE "role" <> 'owner' AND "shop_ids" IS NULL;--> statement-breakpoint
UPDATE "invitations" i SET "shop_ids" = array(SELECT id FROM "shops" WHERE workspace_id = i.workspace_id AND deleted_by IS NULL ORDER BY id)
WHERE "role" <> 'owner' AND "shop_ids" IS NULL;
