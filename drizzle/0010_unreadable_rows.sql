CREATE TABLE "unreadable_items" (
	"feed_id" bigint NOT NULL,
	"key" text NOT NULL,
	"key_is_id" boolean NOT NULL,
	"field" text NOT NULL,
	"listed_from" timestamp with time zone,
	"standing" text DEFAULT 'listed' NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "unreadable_items_feed_id_key_pk" PRIMARY KEY("feed_id","key")
);
--> statement-breakpoint
ALTER TABLE "sales_feeds" ADD COLUMN "unread" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "alerts" ADD COLUMN "detail" jsonb;--> statement-breakpoint
ALTER TABLE "unreadable_items" ADD CONSTRAINT "unreadable_items_feed_id_feeds_id_fk" FOREIGN KEY ("feed_id") REFERENCES "public"."feeds"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
-- Earlier releases dropped unreadable items without a record. This row has each feed listed whole once more.
INSERT INTO "unreadable_items" ("feed_id", "key", "key_is_id", "field", "standing")
SELECT "id", '', false, '', 'looked_up' FROM "feeds" WHERE "polled_at" IS NOT NULL;--> statement-breakpoint
-- They also missed some of Ozon's returns, took other platforms' orders for its own, and passed over Market's unknown statuses.
UPDATE "sales_feeds" SET "cursor" = NULL, "due_at" = now(), "turn" = "turn" + 1
WHERE "cursor" IS NOT NULL AND ("reread_at" IS NOT NULL OR "shop_id" IN (SELECT "id" FROM "shops" WHERE "marketplace" <> 'wildberries'));
