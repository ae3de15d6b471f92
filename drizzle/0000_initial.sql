CREATE TABLE "asks" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "asks_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"workspace_id" bigint NOT NULL,
	"person_id" bigint,
	"question" text NOT NULL,
	"meaning" jsonb,
	"outcome" jsonb,
	"shop_ids" bigint[] DEFAULT '{}' NOT NULL,
	"receipts" jsonb,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "definitions" (
	"workspace_id" bigint NOT NULL,
	"choice" text NOT NULL,
	"option" text NOT NULL,
	"author" text,
	"saved_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "definitions_workspace_id_choice_pk" PRIMARY KEY("workspace_id","choice")
);
--> statement-breakpoint
CREATE TABLE "alert_deliveries" (
	"alert_id" bigint NOT NULL,
	"chat_id" bigint NOT NULL,
	"resolved" boolean DEFAULT false NOT NULL,
	CONSTRAINT "alert_deliveries_alert_id_chat_id_pk" PRIMARY KEY("alert_id","chat_id")
);
--> statement-breakpoint
CREATE TABLE "cards" (
	"chat_id" bigint NOT NULL,
	"message_id" integer NOT NULL,
	"reply_id" bigint NOT NULL,
	"revision" integer NOT NULL,
	"shown_version" integer NOT NULL,
	"wanted_version" integer NOT NULL,
	"sent_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "cards_chat_id_message_id_pk" PRIMARY KEY("chat_id","message_id")
);
--> statement-breakpoint
CREATE TABLE "chats" (
	"id" bigint PRIMARY KEY NOT NULL,
	"language" text DEFAULT 'ru' NOT NULL,
	"send_after" timestamp with time zone DEFAULT now() NOT NULL,
	"pushes" boolean DEFAULT true NOT NULL,
	"reminders" boolean DEFAULT true NOT NULL,
	"quiet_from" smallint,
	"quiet_until" smallint
);
--> statement-breakpoint
CREATE TABLE "doubt_deliveries" (
	"fact_id" bigint NOT NULL,
	"chat_id" bigint NOT NULL,
	"asked_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "doubt_deliveries_fact_id_chat_id_pk" PRIMARY KEY("fact_id","chat_id")
);
--> statement-breakpoint
CREATE TABLE "notices" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "notices_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"person_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"key" text,
	"content" jsonb,
	"urgent" boolean NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"sent_at" timestamp with time zone,
	CONSTRAINT "notices_once" UNIQUE("person_id","kind","key")
);
--> statement-breakpoint
CREATE TABLE "previews" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "previews_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"person_id" bigint NOT NULL,
	"drafts" jsonb NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "prompts" (
	"chat_id" bigint NOT NULL,
	"message_id" integer NOT NULL,
	"person_id" bigint NOT NULL,
	"purpose" text NOT NULL,
	"subject" jsonb NOT NULL,
	"reply_id" bigint,
	"revision" integer,
	"overtaken" boolean DEFAULT false NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "prompts_chat_id_message_id_pk" PRIMARY KEY("chat_id","message_id")
);
--> statement-breakpoint
CREATE TABLE "queue_places" (
	"person_id" bigint PRIMARY KEY NOT NULL,
	"filter" text NOT NULL,
	"shop_id" bigint,
	"reply_id" bigint,
	"kept_until" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "summaries" (
	"chat_id" bigint NOT NULL,
	"topic_id" integer NOT NULL,
	"sent_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "summaries_chat_id_topic_id_pk" PRIMARY KEY("chat_id","topic_id")
);
--> statement-breakpoint
CREATE TABLE "blind_scores" (
	"code" text PRIMARY KEY NOT NULL,
	"run_id" bigint NOT NULL,
	"case_id" text NOT NULL,
	"score" real,
	CONSTRAINT "blind_scores_answer" UNIQUE("run_id","case_id")
);
--> statement-breakpoint
CREATE TABLE "eval_runs" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "eval_runs_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"kind" text NOT NULL,
	"trial_id" bigint NOT NULL,
	"model" text NOT NULL,
	"set_id" bigint NOT NULL,
	"prompts" jsonb NOT NULL,
	"based_on" bigint,
	"scores" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "eval_sets" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "eval_sets_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"name" text NOT NULL,
	"version" text NOT NULL,
	"content" jsonb NOT NULL,
	"used_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "eval_sets_version" UNIQUE("name","version")
);
--> statement-breakpoint
CREATE TABLE "fact_history" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "fact_history_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"fact_id" bigint NOT NULL,
	"change" text NOT NULL,
	"answer" text NOT NULL,
	"person_id" bigint,
	"person_name" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "facts" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "facts_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"product_id" text,
	"product" text,
	"question" text NOT NULL,
	"answer" text NOT NULL,
	"reply_id" bigint,
	"version" integer DEFAULT 1 NOT NULL,
	"proposed_answer" text,
	"expires_at" timestamp with time zone,
	"doubted_at" timestamp with time zone,
	"removed_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "file_jobs" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "file_jobs_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"person_id" bigint NOT NULL,
	"name" text NOT NULL,
	"telegram_file_id" text NOT NULL,
	"message_id" integer NOT NULL,
	"state" text DEFAULT 'reading' NOT NULL,
	"counts" jsonb,
	"sales" jsonb,
	"shop_id" bigint,
	"ending" text,
	"due_at" timestamp with time zone DEFAULT now() NOT NULL,
	"shown_at" timestamp with time zone,
	"failing_since" timestamp with time zone,
	"tries" integer DEFAULT 0 NOT NULL,
	CONSTRAINT "file_jobs_personId_unique" UNIQUE("person_id")
);
--> statement-breakpoint
CREATE TABLE "file_rows" (
	"job_id" bigint NOT NULL,
	"number" integer NOT NULL,
	"need" text NOT NULL,
	"review" jsonb NOT NULL,
	"receipts" jsonb,
	"draft" jsonb,
	CONSTRAINT "file_rows_job_id_number_pk" PRIMARY KEY("job_id","number")
);
--> statement-breakpoint
CREATE TABLE "history_exports" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "history_exports_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"person_id" bigint NOT NULL,
	"shop_id" bigint,
	"received_from" timestamp with time zone,
	"received_until" timestamp with time zone NOT NULL,
	"parts_sent" integer DEFAULT 0 NOT NULL,
	"last_shop_id" bigint,
	"last_reply_id" bigint,
	"due_at" timestamp with time zone DEFAULT now() NOT NULL,
	"tries" integer DEFAULT 0 NOT NULL,
	CONSTRAINT "history_exports_personId_unique" UNIQUE("person_id")
);
--> statement-breakpoint
CREATE TABLE "retentions" (
	"workspace_id" bigint PRIMARY KEY NOT NULL,
	"days" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "budgets" (
	"workspace_id" bigint NOT NULL,
	"purpose" text NOT NULL,
	"ceiling" bigint,
	"own_cap" bigint,
	"spent" bigint DEFAULT 0 NOT NULL,
	"month_ends_at" timestamp with time zone NOT NULL,
	"warned_percent" smallint DEFAULT 0 NOT NULL,
	"warned_cap" bigint DEFAULT 0 NOT NULL,
	"stopped" boolean DEFAULT false NOT NULL,
	CONSTRAINT "budgets_workspace_id_purpose_pk" PRIMARY KEY("workspace_id","purpose")
);
--> statement-breakpoint
CREATE TABLE "catalogue_syncs" (
	"provider" text PRIMARY KEY NOT NULL,
	"due_at" timestamp with time zone NOT NULL,
	"listed_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "default_ceilings" (
	"purpose" text PRIMARY KEY NOT NULL,
	"ceiling" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "model_calls" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "model_calls_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"workspace_id" bigint,
	"purpose" text NOT NULL,
	"shop_id" bigint,
	"reply_id" bigint,
	"reply_version" integer,
	"task" text NOT NULL,
	"model" text NOT NULL,
	"fallback" boolean DEFAULT false NOT NULL,
	"simulated" boolean DEFAULT false NOT NULL,
	"prompt_hash" text NOT NULL,
	"outcome" text DEFAULT 'started' NOT NULL,
	"input_tokens" integer,
	"cached_tokens" integer,
	"output_tokens" integer,
	"cost_nanoroubles" bigint DEFAULT 0 NOT NULL,
	"latency_ms" integer,
	"answer" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "model_routes" (
	"task" text PRIMARY KEY NOT NULL,
	"models" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "models" (
	"key" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "models_key_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"id" text NOT NULL,
	"provider" text NOT NULL,
	"name" text NOT NULL,
	"price" jsonb,
	"foreign" boolean NOT NULL,
	"reasons" boolean NOT NULL,
	"options" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"vanished_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "models_id_unique" UNIQUE("id")
);
--> statement-breakpoint
CREATE TABLE "route_changes" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "route_changes_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"task" text NOT NULL,
	"before" jsonb NOT NULL,
	"after" jsonb NOT NULL,
	"by_name" text,
	"by_id" bigint,
	"undoes" bigint,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "invitations" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "invitations_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"code_hash" text NOT NULL,
	"workspace_id" bigint NOT NULL,
	"role" text NOT NULL,
	"shop_ids" bigint[],
	"created_by" bigint NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	CONSTRAINT "invitations_code" UNIQUE("code_hash")
);
--> statement-breakpoint
CREATE TABLE "members" (
	"id" bigint PRIMARY KEY NOT NULL,
	"workspace_id" bigint NOT NULL,
	"name" text NOT NULL,
	"role" text NOT NULL,
	"shop_ids" bigint[],
	"admin" boolean DEFAULT false NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "attempts" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "attempts_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"reply_id" bigint NOT NULL,
	"revision" integer NOT NULL,
	"outcome" text DEFAULT 'unknown' NOT NULL,
	"posted_id" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"closed_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "audit_events" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "audit_events_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"reply_id" bigint NOT NULL,
	"event" text NOT NULL,
	"state" text NOT NULL,
	"revision" integer NOT NULL,
	"person_id" bigint,
	"person_name" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "replies" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "replies_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"external_id" text NOT NULL,
	"product_id" text,
	"product" text NOT NULL,
	"rating" smallint,
	"buyer_name" text NOT NULL,
	"text" text NOT NULL,
	"pros" text NOT NULL,
	"cons" text NOT NULL,
	"tags" jsonb NOT NULL,
	"photos" jsonb NOT NULL,
	"parent_id" text,
	"archived" boolean DEFAULT false NOT NULL,
	"fingerprint" text NOT NULL,
	"written_at" timestamp with time zone NOT NULL,
	"classification" jsonb,
	"card_gap" boolean,
	"state" text DEFAULT 'received' NOT NULL,
	"revision" integer DEFAULT 0 NOT NULL,
	"approved_revision" integer,
	"maybe_sent" boolean DEFAULT false NOT NULL,
	"corrected_text" text,
	"version" integer DEFAULT 0 NOT NULL,
	"state_since" timestamp with time zone DEFAULT now() NOT NULL,
	"risk" smallint DEFAULT 30 NOT NULL,
	"snoozed_until" timestamp with time zone,
	"asked_in" bigint,
	"approved_at" timestamp with time zone,
	"due_at" timestamp with time zone,
	"tries" integer DEFAULT 0 NOT NULL,
	"instruction" text,
	"posted_text" text,
	"posted_editable" boolean DEFAULT false NOT NULL,
	"in_moderation" boolean DEFAULT false NOT NULL,
	"looked_up_at" timestamp with time zone,
	"expired_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "replies_item" UNIQUE("shop_id","kind","external_id"),
	CONSTRAINT "replies_send_approved" CHECK (state not in ('approved', 'sending') or approved_revision = revision)
);
--> statement-breakpoint
CREATE TABLE "revisions" (
	"reply_id" bigint NOT NULL,
	"number" integer NOT NULL,
	"text" text,
	"flags" jsonb NOT NULL,
	"source" text NOT NULL,
	"model" text,
	"from_person" boolean DEFAULT false NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "revisions_reply_id_number_pk" PRIMARY KEY("reply_id","number")
);
--> statement-breakpoint
CREATE TABLE "outages" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "outages_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"feed_id" bigint,
	"started_at" timestamp with time zone NOT NULL,
	"ended_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "spikes" (
	"shop_id" bigint NOT NULL,
	"product_id" text NOT NULL,
	"told_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "spikes_shop_id_product_id_pk" PRIMARY KEY("shop_id","product_id")
);
--> statement-breakpoint
CREATE TABLE "subscriptions" (
	"person_id" bigint PRIMARY KEY NOT NULL,
	"wanted" boolean,
	"hour" smallint NOT NULL,
	"time_zone" text NOT NULL,
	"digest_at" timestamp with time zone NOT NULL,
	"worst_at" timestamp with time zone NOT NULL,
	"told_until" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "watch" (
	"id" integer PRIMARY KEY DEFAULT 1 NOT NULL,
	"checked_at" timestamp with time zone DEFAULT now() NOT NULL,
	"awake_since" timestamp with time zone DEFAULT now() NOT NULL,
	"spikes_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "watch_one_row" CHECK (id = 1)
);
--> statement-breakpoint
CREATE TABLE "sales_feeds" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "sales_feeds_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"name" text NOT NULL,
	"cursor" jsonb,
	"covered" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"due_at" timestamp with time zone DEFAULT now() NOT NULL,
	"turn" integer DEFAULT 0 NOT NULL,
	"trouble" text,
	"failures" integer DEFAULT 0 NOT NULL,
	"reread_at" timestamp with time zone,
	"succeeded_at" timestamp with time zone,
	"caught_up_at" timestamp with time zone,
	CONSTRAINT "sales_feeds_shop_name" UNIQUE("shop_id","name")
);
--> statement-breakpoint
CREATE TABLE "sales_coverage" (
	"shop_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"first_day" date NOT NULL,
	"last_day" date NOT NULL,
	"loaded_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "sales_coverage_shop_id_kind_first_day_pk" PRIMARY KEY("shop_id","kind","first_day")
);
--> statement-breakpoint
CREATE TABLE "sales_imports" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "sales_imports_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"name" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "sales_lines" (
	"shop_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"line_id" text COLLATE "C" NOT NULL,
	"order_id" text COLLATE "C" NOT NULL,
	"sku" text COLLATE "C" NOT NULL,
	"customer_id" text COLLATE "C",
	"quantity" integer NOT NULL,
	"paid" bigint,
	"price" bigint,
	"payout" bigint,
	"status" text NOT NULL,
	"occurred_at" timestamp with time zone NOT NULL,
	"ordered_at" timestamp with time zone,
	"source" smallint NOT NULL,
	"twin" text,
	CONSTRAINT "sales_lines_shop_id_kind_line_id_pk" PRIMARY KEY("shop_id","kind","line_id")
);
--> statement-breakpoint
CREATE TABLE "sales_products" (
	"shop_id" bigint NOT NULL,
	"sku" text COLLATE "C" NOT NULL,
	"title" text NOT NULL,
	"category" text NOT NULL,
	CONSTRAINT "sales_products_shop_id_sku_pk" PRIMARY KEY("shop_id","sku")
);
--> statement-breakpoint
CREATE TABLE "setup_trials" (
	"workspace_id" bigint NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "setups" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "setups_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"person_id" bigint NOT NULL,
	"shop_id" bigint,
	"renewal" boolean NOT NULL,
	"marketplace" text NOT NULL,
	"step" text DEFAULT 'token' NOT NULL,
	"version" integer DEFAULT 0 NOT NULL,
	"due_at" timestamp with time zone NOT NULL,
	"tries" integer DEFAULT 0 NOT NULL,
	"client_id" text,
	"sealed_token" text,
	"refusal" text,
	"account_id" text,
	"token_expires_at" timestamp with time zone,
	"can_publish" boolean DEFAULT false NOT NULL,
	"warnings" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"seller_name" text DEFAULT '' NOT NULL,
	"backlog" jsonb,
	"counted_at" timestamp with time zone,
	"no_trial" text,
	"mode" text,
	CONSTRAINT "setups_one" UNIQUE NULLS NOT DISTINCT("person_id","shop_id")
);
--> statement-breakpoint
CREATE TABLE "trial_drafts" (
	"setup_id" bigint NOT NULL,
	"number" integer NOT NULL,
	"message" jsonb NOT NULL,
	"receipts" jsonb,
	"draft" jsonb,
	CONSTRAINT "trial_drafts_setup_id_number_pk" PRIMARY KEY("setup_id","number")
);
--> statement-breakpoint
CREATE TABLE "alerts" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "alerts_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"topic" text NOT NULL,
	"parts" text[] NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"resolved_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "feeds" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "feeds_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"due_at" timestamp with time zone DEFAULT now() NOT NULL,
	"polled_at" timestamp with time zone,
	"deep_polled_at" timestamp with time zone,
	"failing" boolean DEFAULT false NOT NULL,
	"hinted_at" timestamp with time zone,
	"publish_after" timestamp with time zone DEFAULT now() NOT NULL,
	"publish_failures" integer DEFAULT 0 NOT NULL,
	CONSTRAINT "feeds_shop_kind" UNIQUE("shop_id","kind")
);
--> statement-breakpoint
CREATE TABLE "products" (
	"shop_id" bigint NOT NULL,
	"product_id" text NOT NULL,
	"title" text NOT NULL,
	"card" text NOT NULL,
	"fetched_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "products_shop_id_product_id_pk" PRIMARY KEY("shop_id","product_id")
);
--> statement-breakpoint
CREATE TABLE "shops" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "shops_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"workspace_id" bigint NOT NULL,
	"name" text NOT NULL,
	"marketplace" text NOT NULL,
	"mode" text NOT NULL,
	"time_zone" text DEFAULT 'Europe/Moscow' NOT NULL,
	"account_id" text,
	"sealed_token" text,
	"token_expires_at" timestamp with time zone,
	"can_publish" boolean DEFAULT false NOT NULL,
	"answer_from" timestamp with time zone,
	"archived_ratings" boolean DEFAULT false NOT NULL,
	"chat_id" bigint,
	"topic_id" integer DEFAULT 0 NOT NULL,
	"deadline_hours" integer DEFAULT 12 NOT NULL,
	"voice" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"trust_due_at" timestamp with time zone DEFAULT now() NOT NULL,
	"paused_by" bigint,
	"deleted_by" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "shops_account" UNIQUE("marketplace","account_id")
);
--> statement-breakpoint
CREATE TABLE "workspaces" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "workspaces_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"name" text NOT NULL,
	"is_default" boolean DEFAULT false NOT NULL,
	"time_zone" text DEFAULT 'Europe/Moscow' NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "studies" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "studies_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"workspace_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"name" text NOT NULL,
	"protocol" jsonb NOT NULL,
	"protocol_hash" text NOT NULL,
	"person_id" bigint,
	"asked_by" bigint,
	"in_workers" boolean NOT NULL,
	"confirmed_at" timestamp with time zone,
	"confirmed_by" bigint,
	"confirmed_by_name" text,
	"cap" bigint NOT NULL,
	"canary_trial_id" bigint,
	"trial_id" bigint,
	"state" text DEFAULT 'draft' NOT NULL,
	"cause" jsonb,
	"series_id" bigint,
	"repeat_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"started_at" timestamp with time zone,
	"ended_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "study_decisions" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "study_decisions_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"study_id" bigint NOT NULL,
	"run" text NOT NULL,
	"item" text NOT NULL,
	"verdict" text NOT NULL,
	"rank" smallint,
	"offer" text,
	"author" text,
	"replaces" bigint,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "study_decisions_replaces_unique" UNIQUE("replaces"),
	CONSTRAINT "study_decisions_item" UNIQUE("study_id","run","item","id")
);
--> statement-breakpoint
CREATE TABLE "study_freezes" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "study_freezes_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"study_id" bigint NOT NULL,
	"last_decision" bigint NOT NULL,
	"pending" jsonb NOT NULL,
	"code_version" text NOT NULL,
	"sha256" text NOT NULL,
	"author" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "study_readings" (
	"study_id" bigint NOT NULL,
	"run" text NOT NULL,
	"spans" jsonb NOT NULL,
	"proposals" jsonb NOT NULL,
	"outcome" jsonb,
	"held_out" boolean NOT NULL,
	CONSTRAINT "study_readings_study_id_run_pk" PRIMARY KEY("study_id","run")
);
--> statement-breakpoint
CREATE TABLE "study_setups" (
	"person_id" bigint PRIMARY KEY NOT NULL,
	"setup" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "trial_calls" (
	"trial_id" bigint NOT NULL,
	"key" text NOT NULL,
	"position" integer NOT NULL,
	"model" text NOT NULL,
	"system" text,
	"task" text NOT NULL,
	"subject" text NOT NULL,
	"repetition" smallint NOT NULL,
	"request" jsonb NOT NULL,
	"characters" integer NOT NULL,
	"unbilled" bigint DEFAULT 0 NOT NULL,
	"cost" bigint DEFAULT 0 NOT NULL,
	"outcome" text,
	"text" text,
	"sent" text,
	"response" text,
	"answered_by" text,
	"citations" jsonb,
	"input_tokens" integer,
	"output_tokens" integer,
	"latency_ms" integer,
	"simulated" boolean DEFAULT false NOT NULL,
	CONSTRAINT "trial_calls_trial_id_key_pk" PRIMARY KEY("trial_id","key")
);
--> statement-breakpoint
CREATE TABLE "trials" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "trials_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"kind" text NOT NULL,
	"workspace_id" bigint,
	"asked_by" bigint,
	"models" jsonb NOT NULL,
	"estimate" bigint NOT NULL,
	"cap" bigint NOT NULL,
	"state" text DEFAULT 'running' NOT NULL,
	"halts" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"resumes" integer DEFAULT 0 NOT NULL,
	"stop_asked" boolean DEFAULT false NOT NULL,
	"runner" uuid,
	"lease_until" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "product_lists" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "product_lists_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"products" jsonb NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "product_modes" (
	"shop_id" bigint NOT NULL,
	"product_id" text NOT NULL,
	"title" text NOT NULL,
	"mode" text NOT NULL,
	CONSTRAINT "product_modes_shop_id_product_id_pk" PRIMARY KEY("shop_id","product_id")
);
--> statement-breakpoint
CREATE TABLE "voice_samples" (
	"person_id" bigint PRIMARY KEY NOT NULL,
	"shop_id" bigint NOT NULL
);
--> statement-breakpoint
ALTER TABLE "asks" ADD CONSTRAINT "asks_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "asks" ADD CONSTRAINT "asks_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "definitions" ADD CONSTRAINT "definitions_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "alert_deliveries" ADD CONSTRAINT "alert_deliveries_alert_id_alerts_id_fk" FOREIGN KEY ("alert_id") REFERENCES "public"."alerts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "cards" ADD CONSTRAINT "cards_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "doubt_deliveries" ADD CONSTRAINT "doubt_deliveries_fact_id_facts_id_fk" FOREIGN KEY ("fact_id") REFERENCES "public"."facts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "notices" ADD CONSTRAINT "notices_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "previews" ADD CONSTRAINT "previews_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "prompts" ADD CONSTRAINT "prompts_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "prompts" ADD CONSTRAINT "prompts_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "queue_places" ADD CONSTRAINT "queue_places_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "queue_places" ADD CONSTRAINT "queue_places_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "queue_places" ADD CONSTRAINT "queue_places_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "blind_scores" ADD CONSTRAINT "blind_scores_run_id_eval_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."eval_runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "eval_runs" ADD CONSTRAINT "eval_runs_trial_id_trials_id_fk" FOREIGN KEY ("trial_id") REFERENCES "public"."trials"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "eval_runs" ADD CONSTRAINT "eval_runs_set_id_eval_sets_id_fk" FOREIGN KEY ("set_id") REFERENCES "public"."eval_sets"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "fact_history" ADD CONSTRAINT "fact_history_fact_id_facts_id_fk" FOREIGN KEY ("fact_id") REFERENCES "public"."facts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "facts" ADD CONSTRAINT "facts_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "facts" ADD CONSTRAINT "facts_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "file_jobs" ADD CONSTRAINT "file_jobs_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "file_jobs" ADD CONSTRAINT "file_jobs_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "file_rows" ADD CONSTRAINT "file_rows_job_id_file_jobs_id_fk" FOREIGN KEY ("job_id") REFERENCES "public"."file_jobs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "history_exports" ADD CONSTRAINT "history_exports_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "history_exports" ADD CONSTRAINT "history_exports_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "retentions" ADD CONSTRAINT "retentions_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "budgets" ADD CONSTRAINT "budgets_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_calls" ADD CONSTRAINT "model_calls_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_calls" ADD CONSTRAINT "model_calls_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_calls" ADD CONSTRAINT "model_calls_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "invitations" ADD CONSTRAINT "invitations_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "invitations" ADD CONSTRAINT "invitations_created_by_members_id_fk" FOREIGN KEY ("created_by") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "members" ADD CONSTRAINT "members_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "attempts" ADD CONSTRAINT "attempts_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "attempts" ADD CONSTRAINT "attempts_revision" FOREIGN KEY ("reply_id","revision") REFERENCES "public"."revisions"("reply_id","number") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "audit_events" ADD CONSTRAINT "audit_events_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "replies" ADD CONSTRAINT "replies_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "revisions" ADD CONSTRAINT "revisions_reply_id_replies_id_fk" FOREIGN KEY ("reply_id") REFERENCES "public"."replies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "outages" ADD CONSTRAINT "outages_feed_id_feeds_id_fk" FOREIGN KEY ("feed_id") REFERENCES "public"."feeds"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "spikes" ADD CONSTRAINT "spikes_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "subscriptions" ADD CONSTRAINT "subscriptions_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sales_feeds" ADD CONSTRAINT "sales_feeds_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sales_coverage" ADD CONSTRAINT "sales_coverage_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sales_imports" ADD CONSTRAINT "sales_imports_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sales_lines" ADD CONSTRAINT "sales_lines_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sales_products" ADD CONSTRAINT "sales_products_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "setup_trials" ADD CONSTRAINT "setup_trials_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "setups" ADD CONSTRAINT "setups_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "setups" ADD CONSTRAINT "setups_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "trial_drafts" ADD CONSTRAINT "trial_drafts_setup_id_setups_id_fk" FOREIGN KEY ("setup_id") REFERENCES "public"."setups"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "alerts" ADD CONSTRAINT "alerts_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "feeds" ADD CONSTRAINT "feeds_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "products" ADD CONSTRAINT "products_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "shops" ADD CONSTRAINT "shops_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "studies" ADD CONSTRAINT "studies_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "studies" ADD CONSTRAINT "studies_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "studies" ADD CONSTRAINT "studies_asked_by_members_id_fk" FOREIGN KEY ("asked_by") REFERENCES "public"."members"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "studies" ADD CONSTRAINT "studies_canary_trial_id_trials_id_fk" FOREIGN KEY ("canary_trial_id") REFERENCES "public"."trials"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "studies" ADD CONSTRAINT "studies_trial_id_trials_id_fk" FOREIGN KEY ("trial_id") REFERENCES "public"."trials"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "studies" ADD CONSTRAINT "studies_series_id_studies_id_fk" FOREIGN KEY ("series_id") REFERENCES "public"."studies"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "study_decisions" ADD CONSTRAINT "study_decisions_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "study_decisions" ADD CONSTRAINT "study_decisions_corrects" FOREIGN KEY ("study_id","run","item","replaces") REFERENCES "public"."study_decisions"("study_id","run","item","id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "study_freezes" ADD CONSTRAINT "study_freezes_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "study_readings" ADD CONSTRAINT "study_readings_study_id_studies_id_fk" FOREIGN KEY ("study_id") REFERENCES "public"."studies"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "study_setups" ADD CONSTRAINT "study_setups_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "trial_calls" ADD CONSTRAINT "trial_calls_trial_id_trials_id_fk" FOREIGN KEY ("trial_id") REFERENCES "public"."trials"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "trials" ADD CONSTRAINT "trials_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "product_lists" ADD CONSTRAINT "product_lists_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "product_modes" ADD CONSTRAINT "product_modes_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "voice_samples" ADD CONSTRAINT "voice_samples_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "voice_samples" ADD CONSTRAINT "voice_samples_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "asks_person" ON "asks" USING btree ("person_id","id");--> statement-breakpoint
CREATE INDEX "asks_due" ON "asks" USING btree ("id") WHERE outcome is null and person_id is not null;--> statement-breakpoint
CREATE INDEX "cards_reply" ON "cards" USING btree ("reply_id","chat_id");--> statement-breakpoint
CREATE INDEX "cards_outdated" ON "cards" USING btree ("chat_id") WHERE shown_version < wanted_version;--> statement-breakpoint
CREATE INDEX "notices_unsent" ON "notices" USING btree ("person_id") WHERE sent_at is null;--> statement-breakpoint
CREATE INDEX "prompts_reply" ON "prompts" USING btree ("reply_id");--> statement-breakpoint
CREATE INDEX "fact_history_fact" ON "fact_history" USING btree ("fact_id","id");--> statement-breakpoint
CREATE INDEX "facts_product" ON "facts" USING btree ("shop_id","product_id");--> statement-breakpoint
CREATE INDEX "facts_reply" ON "facts" USING btree ("reply_id");--> statement-breakpoint
CREATE UNIQUE INDEX "facts_one_per_reply" ON "facts" USING btree ("reply_id") WHERE removed_at is null;--> statement-breakpoint
CREATE INDEX "facts_doubted" ON "facts" USING btree ("id") WHERE doubted_at is not null and removed_at is null;--> statement-breakpoint
CREATE INDEX "file_jobs_due" ON "file_jobs" USING btree ("due_at");--> statement-breakpoint
CREATE INDEX "file_rows_left" ON "file_rows" USING btree ("job_id","need","number") WHERE draft is null;--> statement-breakpoint
CREATE INDEX "model_calls_reply" ON "model_calls" USING btree ("reply_id") WHERE reply_id is not null;--> statement-breakpoint
CREATE INDEX "model_calls_time" ON "model_calls" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "model_calls_workspace" ON "model_calls" USING btree ("workspace_id","created_at");--> statement-breakpoint
CREATE INDEX "members_workspace" ON "members" USING btree ("workspace_id");--> statement-breakpoint
CREATE UNIQUE INDEX "attempts_one_open" ON "attempts" USING btree ("reply_id") WHERE closed_at is null;--> statement-breakpoint
CREATE INDEX "attempts_reply" ON "attempts" USING btree ("reply_id");--> statement-breakpoint
CREATE INDEX "audit_events_reply" ON "audit_events" USING btree ("reply_id","id");--> statement-breakpoint
CREATE INDEX "replies_due" ON "replies" USING btree ("shop_id","state","due_at") WHERE due_at is not null;--> statement-breakpoint
CREATE INDEX "replies_with_person" ON "replies" USING btree ("shop_id","risk","written_at") WHERE state in ('awaiting_approval', 'awaiting_facts', 'needs_attention');--> statement-breakpoint
CREATE INDEX "replies_received" ON "replies" USING btree ("shop_id","created_at");--> statement-breakpoint
CREATE INDEX "replies_asked" ON "replies" USING btree ("asked_in") WHERE asked_in is not null;--> statement-breakpoint
CREATE INDEX "replies_approved" ON "replies" USING btree ("shop_id","approved_at") WHERE approved_at is not null;--> statement-breakpoint
CREATE INDEX "replies_examples" ON "replies" USING btree ("shop_id","approved_at") WHERE approved_at is not null and risk = 30 and revision > 1;--> statement-breakpoint
CREATE INDEX "replies_gaps" ON "replies" USING btree ("shop_id","written_at") WHERE card_gap is not null;--> statement-breakpoint
CREATE INDEX "replies_archived" ON "replies" USING btree ("shop_id","state") WHERE archived;--> statement-breakpoint
CREATE INDEX "replies_expiring" ON "replies" USING btree ("shop_id","state_since") WHERE expired_at is null and state in ('published', 'dismissed', 'answered_elsewhere', 'withdrawn');--> statement-breakpoint
CREATE UNIQUE INDEX "outages_one_open" ON "outages" USING btree ("feed_id") WHERE ended_at is null;--> statement-breakpoint
CREATE INDEX "outages_ended" ON "outages" USING btree ("ended_at");--> statement-breakpoint
CREATE INDEX "subscriptions_due" ON "subscriptions" USING btree ("digest_at");--> statement-breakpoint
CREATE INDEX "sales_feeds_due" ON "sales_feeds" USING btree ("due_at");--> statement-breakpoint
CREATE INDEX "sales_lines_occurred" ON "sales_lines" USING btree ("shop_id","kind","occurred_at");--> statement-breakpoint
CREATE INDEX "sales_lines_ordered" ON "sales_lines" USING btree ("shop_id","kind","ordered_at");--> statement-breakpoint
CREATE INDEX "sales_lines_order" ON "sales_lines" USING btree ("shop_id","order_id");--> statement-breakpoint
CREATE INDEX "sales_lines_customer" ON "sales_lines" USING btree ("shop_id","customer_id","occurred_at") WHERE customer_id is not null;--> statement-breakpoint
CREATE INDEX "setup_trials_workspace" ON "setup_trials" USING btree ("workspace_id");--> statement-breakpoint
CREATE INDEX "setups_due" ON "setups" USING btree ("due_at");--> statement-breakpoint
CREATE UNIQUE INDEX "alerts_one_open" ON "alerts" USING btree ("shop_id","topic") WHERE resolved_at is null;--> statement-breakpoint
CREATE INDEX "feeds_due" ON "feeds" USING btree ("due_at");--> statement-breakpoint
CREATE UNIQUE INDEX "shops_name" ON "shops" USING btree ("workspace_id",lower(name));--> statement-breakpoint
CREATE UNIQUE INDEX "workspaces_one_default" ON "workspaces" USING btree ("is_default") WHERE is_default;--> statement-breakpoint
CREATE INDEX "studies_workspace" ON "studies" USING btree ("workspace_id","id");--> statement-breakpoint
CREATE INDEX "studies_due" ON "studies" USING btree ("id") WHERE state = 'running' or repeat_at is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "study_decisions_first" ON "study_decisions" USING btree ("study_id","run","item") WHERE replaces is null;--> statement-breakpoint
CREATE INDEX "trials_running" ON "trials" USING btree ("id") WHERE state = 'running';--> statement-breakpoint
CREATE INDEX "product_lists_shop" ON "product_lists" USING btree ("shop_id");--> statement-breakpoint
CREATE FUNCTION refuse_protocol_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	RAISE EXCEPTION 'A study''s protocol is frozen';
END $$;--> statement-breakpoint
CREATE TRIGGER studies_frozen BEFORE UPDATE OF "protocol", "protocol_hash", "kind" ON "studies"
	FOR EACH ROW EXECUTE FUNCTION refuse_protocol_change();
--> statement-breakpoint
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;--> statement-breakpoint
CREATE TRIGGER study_decisions_rows BEFORE UPDATE OR DELETE ON "study_decisions" FOR EACH ROW EXECUTE FUNCTION refuse_change();--> statement-breakpoint
CREATE TRIGGER study_decisions_table BEFORE TRUNCATE ON "study_decisions" EXECUTE FUNCTION refuse_change();--> statement-breakpoint
CREATE TRIGGER study_freezes_rows BEFORE UPDATE OR DELETE ON "study_freezes" FOR EACH ROW EXECUTE FUNCTION refuse_change();--> statement-breakpoint
CREATE TRIGGER study_freezes_table BEFORE TRUNCATE ON "study_freezes" EXECUTE FUNCTION refuse_change();
