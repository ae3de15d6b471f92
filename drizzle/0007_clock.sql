CREATE TABLE "clock" (
	"id" integer PRIMARY KEY DEFAULT 1 NOT NULL,
	"seen_at" timestamp with time zone DEFAULT now() NOT NULL,
	"set_back_at" timestamp with time zone,
	"set_back_seconds" integer,
	CONSTRAINT "clock_one_row" CHECK (id = 1)
);
