CREATE TABLE "history_loads" (
	"shop_id" bigint PRIMARY KEY NOT NULL,
	"loading" boolean DEFAULT false NOT NULL,
	"began_at" timestamp with time zone,
	"reads_from" timestamp with time zone,
	"list" text,
	"cursor" jsonb,
	"due_at" timestamp with time zone,
	"turn" integer DEFAULT 0 NOT NULL,
	"trouble" text,
	"failures" integer DEFAULT 0 NOT NULL,
	"unreadable" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"refused" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"loaded_at" timestamp with time zone,
	"caught_up_at" timestamp with time zone,
	"deep_at" timestamp with time zone
);
--> statement-breakpoint
ALTER TABLE "file_jobs" ADD COLUMN "history" jsonb;--> statement-breakpoint
ALTER TABLE "replies" ADD COLUMN "imported" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "history_loads" ADD CONSTRAINT "history_loads_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "history_loads_due" ON "history_loads" USING btree ("due_at");--> statement-breakpoint
CREATE INDEX "replies_written" ON "replies" USING btree ("shop_id","written_at");--> statement-breakpoint
CREATE INDEX "replies_from_files" ON "replies" USING btree ("shop_id","written_at") WHERE external_id like 'file:%';--> statement-breakpoint
ALTER TABLE "replies" ADD CONSTRAINT "replies_imported_closed" CHECK (not imported or (state in ('answered_elsewhere', 'dismissed') and due_at is null));