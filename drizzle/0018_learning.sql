CREATE TABLE "edit_checks" (
	"shop_id" bigint PRIMARY KEY NOT NULL,
	"seen_until" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "learned_replies" (
	"reply_id" bigint PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE "learning_runs" (
	"shop_id" bigint PRIMARY KEY NOT NULL,
	"round" integer NOT NULL,
	"person_id" bigint,
	"price" bigint NOT NULL,
	"spent" bigint DEFAULT 0 NOT NULL,
	"groups_read" integer DEFAULT 0 NOT NULL,
	"proposed" integer DEFAULT 0 NOT NULL,
	"due_at" timestamp with time zone,
	"holder" text,
	"tries" integer DEFAULT 0 NOT NULL,
	"ending" text
);
--> statement-breakpoint
CREATE TABLE "proposals" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "proposals_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"origin" text NOT NULL,
	"state" text DEFAULT 'waiting' NOT NULL,
	"version" integer DEFAULT 1 NOT NULL,
	"kind" text NOT NULL,
	"topic" text,
	"question" text NOT NULL,
	"answer" text NOT NULL,
	"quote" text NOT NULL,
	"product_ids" jsonb NOT NULL,
	"general" boolean NOT NULL,
	"wide" jsonb,
	"asked" integer NOT NULL,
	"reply_id" bigint,
	"said_at" timestamp with time zone NOT NULL,
	"source_ids" jsonb NOT NULL,
	"outdated_id" bigint,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "edit_checks" ADD CONSTRAINT "edit_checks_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "learned_replies" ADD CONSTRAINT "learned_replies_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "learning_runs" ADD CONSTRAINT "learning_runs_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "learning_runs_due" ON "learning_runs" USING btree ("due_at") WHERE due_at is not null;--> statement-breakpoint
CREATE INDEX "proposals_shop" ON "proposals" USING btree ("shop_id","state","asked");--> statement-breakpoint
CREATE INDEX "proposals_reply" ON "proposals" USING btree ("reply_id");