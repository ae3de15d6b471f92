CREATE TABLE "editors" (
	"reply_id" bigint NOT NULL,
	"person_id" bigint NOT NULL,
	"revision" integer NOT NULL,
	"since" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "editors_reply_id_person_id_pk" PRIMARY KEY("reply_id","person_id")
);
--> statement-breakpoint
CREATE TABLE "card_requests" (
	"reply_id" bigint PRIMARY KEY NOT NULL,
	"revision" integer NOT NULL,
	"chat_id" bigint NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
DROP INDEX "replies_asked";--> statement-breakpoint
ALTER TABLE "editors" ADD CONSTRAINT "editors_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "editors" ADD CONSTRAINT "editors_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "card_requests" ADD CONSTRAINT "card_requests_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
-- During a rewrite the asked-for revision is still to come. Otherwise it is the newest.
INSERT INTO "card_requests" ("reply_id", "revision", "chat_id", "created_at")
SELECT "id", CASE WHEN "state" = 'drafting' THEN "revision" ELSE "revision" - 1 END, "asked_in", "state_since"
FROM "replies" WHERE "asked_in" IS NOT NULL;--> statement-breakpoint
INSERT INTO "editors" ("reply_id", "person_id", "revision", "since")
SELECT DISTINCT ON ("reply_id", "person_id") "reply_id", "person_id", "revision", "created_at" FROM "prompts"
WHERE "reply_id" IS NOT NULL AND "revision" IS NOT NULL ORDER BY "reply_id", "person_id", "created_at" DESC;--> statement-breakpoint
ALTER TABLE "replies" DROP COLUMN "asked_in";--> statement-breakpoint
-- The bot follows replies by this trigger, so no use case knows of cards. Its statement sees a card that was stored while
-- the change waited for the reply's lock. A card whose revision was replaced earlier already says so for good.
CREATE FUNCTION outdate_cards() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	UPDATE "cards" SET "wanted_version" = NEW."version" WHERE "reply_id" = NEW."id" AND "revision" = OLD."revision";
	RETURN NULL;
END $$;--> statement-breakpoint
CREATE TRIGGER replies_outdate_cards AFTER UPDATE OF "version" ON "replies"
	FOR EACH ROW WHEN (OLD."revision" > 0) EXECUTE FUNCTION outdate_cards();
