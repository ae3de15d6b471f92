CREATE TABLE "mailed_cases" (
	"case_id" bigint NOT NULL,
	"person_id" bigint NOT NULL,
	"occasion" timestamp with time zone NOT NULL,
	CONSTRAINT "mailed_cases_case_id_person_id_pk" PRIMARY KEY("case_id","person_id")
);
--> statement-breakpoint
DROP INDEX "cases_expiring";--> statement-breakpoint
ALTER TABLE "case_feeds" ADD COLUMN "hinted_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "case_feeds" ADD COLUMN "started_at" timestamp with time zone DEFAULT now() NOT NULL;--> statement-breakpoint
ALTER TABLE "cases" ADD COLUMN "kept_since" timestamp with time zone DEFAULT now();--> statement-breakpoint
ALTER TABLE "history_exports" ADD COLUMN "kind" text DEFAULT 'replies' NOT NULL;--> statement-breakpoint
ALTER TABLE "thread_messages" ADD COLUMN "expired" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "mailed_cases" ADD CONSTRAINT "mailed_cases_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "mailed_cases" ADD CONSTRAINT "mailed_cases_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "mailed_cases_person" ON "mailed_cases" USING btree ("person_id");--> statement-breakpoint
CREATE INDEX "cases_changed" ON "cases" USING btree ("shop_id","state_since");--> statement-breakpoint
CREATE INDEX "cases_kept" ON "cases" USING btree ("shop_id","kept_since") WHERE kept_since is not null;