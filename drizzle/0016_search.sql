CREATE TABLE "search_backlog" (
	"reply_id" bigint NOT NULL,
	"shop_id" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "search_entries" (
	"reply_id" bigint PRIMARY KEY NOT NULL,
	"shop_id" bigint NOT NULL,
	"written_at" timestamp with time zone NOT NULL,
	"terms" "tsvector" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "search_screens" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "search_screens_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"person_id" bigint NOT NULL,
	"request" jsonb NOT NULL,
	"cursors" text[] DEFAULT '{}' NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "search_backlog" ADD CONSTRAINT "search_backlog_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "search_entries" ADD CONSTRAINT "search_entries_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "search_screens" ADD CONSTRAINT "search_screens_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "search_backlog_shop" ON "search_backlog" USING btree ("shop_id","reply_id");--> statement-breakpoint
CREATE INDEX "search_backlog_reply" ON "search_backlog" USING btree ("reply_id");--> statement-breakpoint
CREATE INDEX "search_entries_newest" ON "search_entries" USING btree ("shop_id","written_at","reply_id");--> statement-breakpoint
CREATE INDEX "search_entries_terms" ON "search_entries" USING gin ("terms") WITH (gin_pending_list_limit=512);--> statement-breakpoint
CREATE INDEX "search_screens_created" ON "search_screens" USING btree ("created_at");--> statement-breakpoint
CREATE FUNCTION queue_for_search() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	INSERT INTO "search_backlog" ("reply_id", "shop_id") VALUES (NEW."id", NEW."shop_id");
	RETURN NULL;
END $$;--> statement-breakpoint
CREATE TRIGGER replies_search_new AFTER INSERT ON "replies"
	FOR EACH ROW EXECUTE FUNCTION queue_for_search();--> statement-breakpoint
-- Most steps of a reply change nothing that a search reads: those before its draft, and those from approval to the send.
CREATE TRIGGER replies_search_changed AFTER UPDATE ON "replies"
	FOR EACH ROW WHEN (
		(OLD."revision", OLD."posted_text", OLD."corrected_text", OLD."text", OLD."pros", OLD."cons", OLD."tags", OLD."buyer_name",
			OLD."rating", OLD."product_id", OLD."product", OLD."written_at", OLD."deleted_at", OLD."expired_at")
		IS DISTINCT FROM
		(NEW."revision", NEW."posted_text", NEW."corrected_text", NEW."text", NEW."pros", NEW."cons", NEW."tags", NEW."buyer_name",
			NEW."rating", NEW."product_id", NEW."product", NEW."written_at", NEW."deleted_at", NEW."expired_at")
		OR OLD."state" <> NEW."state"
			AND NOT ARRAY[OLD."state", NEW."state"] <@ '{received,drafting}'
			AND NOT (NEW."posted_text" IS NULL AND ARRAY[OLD."state", NEW."state"]
				<@ '{awaiting_approval,awaiting_facts,needs_attention,approved,sending,submitted,unknown}')
	) EXECUTE FUNCTION queue_for_search();--> statement-breakpoint
-- Workers index the existing items later, so the migration only lists them.
INSERT INTO "search_backlog" ("reply_id", "shop_id") SELECT "id", "shop_id" FROM "replies" WHERE "expired_at" IS NULL;
