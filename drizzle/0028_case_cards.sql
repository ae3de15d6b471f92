CREATE TABLE "claim_confirmations" (
	"case_id" bigint NOT NULL,
	"person_id" bigint NOT NULL,
	"revision" integer NOT NULL,
	"decision" jsonb NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "claim_confirmations_case_id_person_id_pk" PRIMARY KEY("case_id","person_id")
);
--> statement-breakpoint
ALTER TABLE "card_requests" DROP CONSTRAINT "card_requests_pkey";--> statement-breakpoint
ALTER TABLE "card_requests" ALTER COLUMN "reply_id" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "cards" ALTER COLUMN "reply_id" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "queue_places" ADD COLUMN "case_id" bigint;--> statement-breakpoint
ALTER TABLE "card_requests" ADD COLUMN "case_id" bigint;--> statement-breakpoint
ALTER TABLE "cards" ADD COLUMN "case_id" bigint;--> statement-breakpoint
ALTER TABLE "cards" ADD COLUMN "pushed_risk" smallint;--> statement-breakpoint
ALTER TABLE "prompts" ADD COLUMN "case_id" bigint;--> statement-breakpoint
ALTER TABLE "summaries" ADD COLUMN "cases_up_to" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "claim_confirmations" ADD CONSTRAINT "claim_confirmations_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "claim_confirmations" ADD CONSTRAINT "claim_confirmations_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "queue_places" ADD CONSTRAINT "queue_places_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "card_requests" ADD CONSTRAINT "card_requests_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "cards" ADD CONSTRAINT "cards_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "prompts" ADD CONSTRAINT "prompts_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "cards_case" ON "cards" USING btree ("case_id","chat_id") WHERE case_id is not null;--> statement-breakpoint
CREATE INDEX "cards_pushed" ON "cards" USING btree ("chat_id","sent_at") WHERE pushed_risk is not null;--> statement-breakpoint
ALTER TABLE "card_requests" ADD CONSTRAINT "card_requests_reply" UNIQUE("reply_id");--> statement-breakpoint
ALTER TABLE "card_requests" ADD CONSTRAINT "card_requests_case" UNIQUE("case_id");--> statement-breakpoint
ALTER TABLE "card_requests" ADD CONSTRAINT "card_requests_subject" CHECK ((reply_id is null) <> (case_id is null));--> statement-breakpoint
ALTER TABLE "cards" ADD CONSTRAINT "cards_subject" CHECK ((reply_id is null) <> (case_id is null));--> statement-breakpoint
-- As `outdate_cards` does for replies. The cards of a chat's earlier turns show its words too, so expiry reaches them all.
CREATE FUNCTION outdate_case_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	UPDATE "cards" SET "wanted_version" = NEW."version"
	WHERE "case_id" = NEW."id" AND ("revision" = OLD."revision" OR NEW."expired_at" IS NOT NULL);
	RETURN NULL;
END $$;--> statement-breakpoint
CREATE TRIGGER cases_outdate_cards AFTER UPDATE OF "version" ON "cases"
	FOR EACH ROW WHEN (OLD."revision" > 0) EXECUTE FUNCTION outdate_case_cards();--> statement-breakpoint
CREATE FUNCTION outdate_workspace_case_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	UPDATE "cards" SET "shown_version" = 0 FROM "cases", "shops"
	WHERE "cases"."id" = "cards"."case_id" AND "shops"."id" = "cases"."shop_id" AND "shops"."workspace_id" = NEW."id"
		AND "cards"."shown_version" > 0
		AND (NEW."links_only" OR "cases"."state" IN ('awaiting_approval', 'awaiting_facts', 'needs_attention')
			AND "cards"."revision" = "cases"."revision");
	RETURN NULL;
END $$;--> statement-breakpoint
CREATE TRIGGER workspaces_outdate_case_cards AFTER UPDATE OF "links_only" ON "workspaces"
	FOR EACH ROW WHEN (OLD."links_only" <> NEW."links_only") EXECUTE FUNCTION outdate_workspace_case_cards();
