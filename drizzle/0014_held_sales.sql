ALTER TABLE "sales_lines" ADD COLUMN "doubt" text;--> statement-breakpoint
ALTER TABLE "sales_lines" ADD COLUMN "import_id" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "shops" ADD COLUMN "has_plain_sales" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX "sales_lines_held" ON "sales_lines" USING btree ("shop_id","kind","occurred_at") WHERE doubt in ('renumbered', 'unmatched');--> statement-breakpoint
-- Source 0 is the plain table, and 3 an export.
UPDATE "shops" s SET "has_plain_sales" = true WHERE EXISTS (SELECT FROM "sales_lines" l WHERE l.shop_id = s.id AND l.source = 0);--> statement-breakpoint
WITH "reported" AS MATERIALIZED (
	SELECT DISTINCT l.shop_id, l.kind, l.status, (l.occurred_at AT TIME ZONE s.time_zone)::date
	FROM "sales_lines" l JOIN "shops" s ON s.id = l.shop_id WHERE s.has_plain_sales AND l.source > 0
)
UPDATE "sales_lines" l SET "doubt" = 'unmatched', "twin" = 'shadow' FROM "shops" s
WHERE s.id = l.shop_id AND l.source = 0 AND l.twin IS DISTINCT FROM 'shadow'
	AND (l.shop_id, l.kind, l.status, (l.occurred_at AT TIME ZONE s.time_zone)::date) IN (SELECT * FROM "reported");--> statement-breakpoint
-- Nobody was asked whether an export from Ozon had both FBO and FBS.
DELETE FROM "sales_coverage" c USING "shops" s
WHERE s.id = c.shop_id AND s.marketplace = 'ozon' AND c.from_file AND c.kind = 'sale' AND EXISTS (
	SELECT FROM "sales_lines" l WHERE l.shop_id = s.id AND l.kind = 'sale' AND l.source = 3
		AND (l.occurred_at AT TIME ZONE s.time_zone)::date BETWEEN c.first_day AND c.last_day
);
