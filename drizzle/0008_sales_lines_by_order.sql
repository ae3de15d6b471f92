ALTER TABLE "sales_coverage" ADD COLUMN "from_file" boolean DEFAULT false NOT NULL;--> statement-breakpoint
DROP INDEX "sales_lines_order";--> statement-breakpoint
ALTER TABLE "sales_coverage" DROP CONSTRAINT "sales_coverage_shop_id_kind_first_day_pk";--> statement-breakpoint
ALTER TABLE "sales_lines" DROP CONSTRAINT "sales_lines_shop_id_kind_line_id_pk";--> statement-breakpoint
ALTER TABLE "sales_coverage" ADD CONSTRAINT "sales_coverage_shop_id_kind_from_file_first_day_pk" PRIMARY KEY("shop_id","kind","from_file","first_day");--> statement-breakpoint
ALTER TABLE "sales_lines" ADD CONSTRAINT "sales_lines_shop_id_order_id_kind_line_id_pk" PRIMARY KEY("shop_id","order_id","kind","line_id");--> statement-breakpoint
-- The times in Ozon's export are UTC, and were read in the shop's zone. Source 3 is an export, and 0 the plain table.
UPDATE "sales_lines" l
SET "occurred_at" = l.occurred_at AT TIME ZONE s.time_zone AT TIME ZONE 'UTC', "ordered_at" = l.ordered_at AT TIME ZONE s.time_zone AT TIME ZONE 'UTC'
FROM "shops" s WHERE s.id = l.shop_id AND s.marketplace = 'ozon' AND l.source = 3;--> statement-breakpoint
-- Of the days that files covered, those that the stored lines cast doubt on are taken back. Importing a file again covers them.
WITH "daily" AS MATERIALIZED (
	SELECT l.shop_id, (l.occurred_at AT TIME ZONE s.time_zone)::date AS day,
		count(*) FILTER (WHERE l.kind = 'sale') AS orders,
		bool_or(l.kind = 'sale' AND l.status = 'sold') AS sold,
		bool_or(l.kind = 'return') AS returned,
		bool_or(l.source = 0) AS plain,
		bool_or(l.source = 3) AS exported,
		bool_or(l.source IN (0, 3) AND l.status = 'ordered') AS under_way
	FROM "sales_lines" l JOIN "shops" s ON s.id = l.shop_id GROUP BY 1, 2
), "monthly" AS MATERIALIZED (
	SELECT shop_id, date_trunc('month', day) AS month, bool_or(sold) AS sold, bool_or(returned) AS returned, bool_or(plain) AS plain
	FROM "daily" GROUP BY 1, 2
), "taken" AS (
	DELETE FROM "sales_coverage" WHERE shop_id IN (SELECT shop_id FROM "daily" WHERE plain OR exported) RETURNING *
), "days" AS (
	SELECT t.shop_id, t.kind, t.loaded_at, t.first_day + n AS day, d.orders IS NULL AS silent,
		NOT EXISTS (
			SELECT FROM "sales_feeds" f, jsonb_array_elements(f.covered) span
			WHERE f.shop_id = t.shop_id AND 1000 * extract(epoch FROM t.first_day + n) BETWEEN (span ->> 0)::bigint AND (span ->> 1)::bigint
		) AS from_file,
		avg(CASE WHEN d.plain THEN d.orders ELSE 0 END) OVER (PARTITION BY t.shop_id, t.kind) AS plain_a_day,
		count(d.orders) OVER (PARTITION BY t.shop_id, t.kind ORDER BY t.first_day + n) AS silence
	FROM "taken" t CROSS JOIN generate_series(0, t.last_day - t.first_day) n
	LEFT JOIN "daily" d ON d.shop_id = t.shop_id AND d.day = t.first_day + n
), "judged" AS (
	SELECT c.*,
		-- A silence in which ten sales were to be expected is where a later file's lines took the place of these days'.
		c.silent AND sum(c.plain_a_day) OVER (PARTITION BY c.shop_id, c.kind, c.silence, c.silent) >= 10
		OR m.sold IS FALSE AND NOT m.returned
		OR c.kind = 'return' AND m.plain IS TRUE AND NOT m.returned
		OR (c.shop_id, c.day) IN (
			SELECT shop_id, day + n FROM "daily", generate_series(-1, 30) n WHERE under_way AND (exported OR n = 0)
		) AS doubted
	FROM "days" c LEFT JOIN "monthly" m ON m.shop_id = c.shop_id AND m.month = date_trunc('month', c.day)
), "kept" AS (
	SELECT *, day - (row_number() OVER (PARTITION BY shop_id, kind, from_file ORDER BY day))::int AS span
	FROM "judged" WHERE NOT (from_file AND doubted)
)
INSERT INTO "sales_coverage" ("shop_id", "kind", "from_file", "first_day", "last_day", "loaded_at")
SELECT shop_id, kind, from_file, min(day), max(day), max(loaded_at) FROM "kept" GROUP BY shop_id, kind, from_file, span;
