CREATE TABLE "case_attempts" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "case_attempts_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"case_id" bigint NOT NULL,
	"revision" integer NOT NULL,
	"outcome" text DEFAULT 'unknown' NOT NULL,
	"decision" jsonb,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"closed_at" timestamp with time zone,
	"seen_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "case_editors" (
	"case_id" bigint PRIMARY KEY NOT NULL,
	"person_id" bigint NOT NULL,
	"revision" integer NOT NULL,
	"since" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "case_events" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "case_events_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"case_id" bigint NOT NULL,
	"event" text NOT NULL,
	"state" text NOT NULL,
	"revision" integer NOT NULL,
	"person_id" bigint,
	"person_name" text,
	"decision" jsonb,
	"written_at" timestamp with time zone NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "case_feeds" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "case_feeds_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"due_at" timestamp with time zone DEFAULT now() NOT NULL,
	"cursor" jsonb,
	"partial" boolean DEFAULT false NOT NULL,
	"polled_at" timestamp with time zone,
	"failing_since" timestamp with time zone,
	CONSTRAINT "case_feeds_shop_kind" UNIQUE("shop_id","kind")
);
--> statement-breakpoint
CREATE TABLE "case_revisions" (
	"case_id" bigint NOT NULL,
	"number" integer NOT NULL,
	"text" text,
	"flags" jsonb NOT NULL,
	"source" text NOT NULL,
	"model" text,
	"from_person" boolean DEFAULT false NOT NULL,
	"basis" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"read_up_to" bigint DEFAULT 0 NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "case_revisions_case_id_number_pk" PRIMARY KEY("case_id","number")
);
--> statement-breakpoint
CREATE TABLE "cases" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "cases_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"external_id" text NOT NULL,
	"address" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"product_id" text,
	"product" text DEFAULT '' NOT NULL,
	"order_id" text,
	"text" text DEFAULT '' NOT NULL,
	"written_at" timestamp with time zone NOT NULL,
	"deadline" timestamp with time zone,
	"deadline_source" text,
	"classification" jsonb,
	"state" text NOT NULL,
	"revision" integer DEFAULT 0 NOT NULL,
	"revision_floor" integer DEFAULT 0 NOT NULL,
	"approved_revision" integer,
	"maybe_sent" boolean DEFAULT false NOT NULL,
	"version" integer DEFAULT 0 NOT NULL,
	"state_since" timestamp with time zone DEFAULT now() NOT NULL,
	"risk" smallint DEFAULT 25 NOT NULL,
	"snoozed_until" timestamp with time zone,
	"due_at" timestamp with time zone,
	"tries" integer DEFAULT 0 NOT NULL,
	"instruction" text,
	"expired_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "cases_item" UNIQUE("shop_id","kind","external_id"),
	CONSTRAINT "cases_send_approved" CHECK (state not in ('approved', 'sending') or approved_revision = revision)
);
--> statement-breakpoint
CREATE TABLE "claims" (
	"case_id" bigint PRIMARY KEY NOT NULL,
	"stage" text NOT NULL,
	"fingerprint" text NOT NULL,
	"reason" text NOT NULL,
	"price" jsonb,
	"actions" jsonb NOT NULL,
	"cabinet_only" boolean NOT NULL,
	"attachments" jsonb NOT NULL,
	"decision" jsonb,
	"summary" text,
	"suggested_comment" text,
	"summary_due_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "thread_messages" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "thread_messages_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"case_id" bigint NOT NULL,
	"external_id" text NOT NULL,
	"author" text NOT NULL,
	"ours" boolean DEFAULT false NOT NULL,
	"text" text NOT NULL,
	"attachments" jsonb NOT NULL,
	"sent_at" timestamp with time zone NOT NULL,
	CONSTRAINT "thread_messages_once" UNIQUE("case_id","external_id")
);
--> statement-breakpoint
CREATE TABLE "threads" (
	"case_id" bigint PRIMARY KEY NOT NULL,
	"type" text NOT NULL,
	"closed" boolean DEFAULT false NOT NULL,
	"order" jsonb,
	"settled_up_to" bigint DEFAULT 0 NOT NULL,
	"auto_in_row" integer DEFAULT 0 NOT NULL,
	"read_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "members" ADD COLUMN "decides_claims" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "shops" ADD COLUMN "chat_auto_limit" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "case_attempts" ADD CONSTRAINT "case_attempts_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "case_attempts" ADD CONSTRAINT "case_attempts_revision" FOREIGN KEY ("case_id","revision") REFERENCES "public"."case_revisions"("case_id","number") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "case_editors" ADD CONSTRAINT "case_editors_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "case_editors" ADD CONSTRAINT "case_editors_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "case_events" ADD CONSTRAINT "case_events_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "case_feeds" ADD CONSTRAINT "case_feeds_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "case_revisions" ADD CONSTRAINT "case_revisions_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "cases" ADD CONSTRAINT "cases_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "claims" ADD CONSTRAINT "claims_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "thread_messages" ADD CONSTRAINT "thread_messages_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "threads" ADD CONSTRAINT "threads_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE UNIQUE INDEX "case_attempts_one_open" ON "case_attempts" USING btree ("case_id") WHERE closed_at is null;--> statement-breakpoint
CREATE INDEX "case_attempts_case" ON "case_attempts" USING btree ("case_id");--> statement-breakpoint
CREATE INDEX "case_events_case" ON "case_events" USING btree ("case_id","id");--> statement-breakpoint
CREATE INDEX "case_events_time" ON "case_events" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "case_feeds_due" ON "case_feeds" USING btree ("due_at");--> statement-breakpoint
CREATE INDEX "cases_due" ON "cases" USING btree ("due_at") WHERE due_at is not null;--> statement-breakpoint
CREATE INDEX "cases_open" ON "cases" USING btree ("shop_id","state") WHERE state not in ('published', 'answered_elsewhere', 'withdrawn');--> statement-breakpoint
CREATE INDEX "cases_with_person" ON "cases" USING btree ("shop_id") WHERE state in ('awaiting_approval', 'awaiting_facts', 'needs_attention');--> statement-breakpoint
CREATE INDEX "cases_order" ON "cases" USING btree ("shop_id","order_id");--> statement-breakpoint
CREATE INDEX "cases_claims" ON "cases" USING btree ("shop_id","written_at") WHERE kind = 'claim';--> statement-breakpoint
CREATE INDEX "cases_product_claims" ON "cases" USING btree ("shop_id","product_id","written_at") WHERE kind = 'claim';--> statement-breakpoint
CREATE INDEX "cases_expiring" ON "cases" USING btree ("shop_id","state_since") WHERE expired_at is null;--> statement-breakpoint
CREATE INDEX "claims_to_sum_up" ON "claims" USING btree ("summary_due_at") WHERE summary_due_at is not null;--> statement-breakpoint
INSERT INTO "case_feeds" ("shop_id", "kind")
SELECT "id", "kind" FROM "shops" CROSS JOIN (VALUES ('chat'), ('claim')) AS "kinds" ("kind") WHERE "sealed_token" IS NOT NULL;
