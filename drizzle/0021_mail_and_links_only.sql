CREATE TABLE "mail_codes" (
	"person_id" bigint PRIMARY KEY NOT NULL,
	"address" text NOT NULL,
	"language" text NOT NULL,
	"code_hash" text NOT NULL,
	"tries" smallint DEFAULT 0 NOT NULL,
	"expires_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "mailboxes" (
	"person_id" bigint PRIMARY KEY NOT NULL,
	"address" text NOT NULL,
	"language" text NOT NULL,
	"urgent" boolean DEFAULT false NOT NULL,
	"alarms" boolean DEFAULT false NOT NULL,
	"digest" boolean DEFAULT false NOT NULL,
	"quiet_from" smallint,
	"quiet_until" smallint,
	"due_at" timestamp with time zone,
	"sent_at" timestamp with time zone,
	"failing_since" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "mailed_alerts" (
	"alert_id" bigint NOT NULL,
	"person_id" bigint NOT NULL,
	CONSTRAINT "mailed_alerts_alert_id_person_id_pk" PRIMARY KEY("alert_id","person_id")
);
--> statement-breakpoint
CREATE TABLE "mailed_items" (
	"reply_id" bigint NOT NULL,
	"person_id" bigint NOT NULL,
	CONSTRAINT "mailed_items_reply_id_person_id_pk" PRIMARY KEY("reply_id","person_id")
);
--> statement-breakpoint
ALTER TABLE "notices" ADD COLUMN "mailed_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "telegram_accounts" ADD COLUMN "failing_since" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "watch" ADD COLUMN "telegram_down_since" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "workspaces" ADD COLUMN "links_only" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "mail_codes" ADD CONSTRAINT "mail_codes_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "mailboxes" ADD CONSTRAINT "mailboxes_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "mailed_alerts" ADD CONSTRAINT "mailed_alerts_alert_id_alerts_id_fk" FOREIGN KEY ("alert_id") REFERENCES "public"."alerts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "mailed_alerts" ADD CONSTRAINT "mailed_alerts_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "mailed_items" ADD CONSTRAINT "mailed_items_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "mailed_items" ADD CONSTRAINT "mailed_items_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "mailed_items_person" ON "mailed_items" USING btree ("person_id");--> statement-breakpoint
-- Every card that was sent loses the buyer's words. When they are allowed again, only the cards that still wait get them back.
CREATE FUNCTION outdate_workspace_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	UPDATE "cards" SET "shown_version" = 0 FROM "replies", "shops"
	WHERE "replies"."id" = "cards"."reply_id" AND "shops"."id" = "replies"."shop_id" AND "shops"."workspace_id" = NEW."id"
		AND "cards"."shown_version" > 0
		AND (NEW."links_only" OR "replies"."state" IN ('awaiting_approval', 'awaiting_facts', 'needs_attention'));
	RETURN NULL;
END $$;--> statement-breakpoint
CREATE TRIGGER workspaces_outdate_cards AFTER UPDATE OF "links_only" ON "workspaces"
	FOR EACH ROW WHEN (OLD."links_only" <> NEW."links_only") EXECUTE FUNCTION outdate_workspace_cards();
