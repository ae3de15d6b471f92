-- A plain table's "12.0" is now read as "12". What was stored must match, or importing that file again would double it.
WITH "renamed" AS (
	SELECT DISTINCT ON ("shop_id", "new_order", "kind", "new_line") * FROM (
		SELECT "ctid" AS "place", "shop_id", "kind",
			regexp_replace("order_id", '^(\d+)[.,]0$', '\1') AS "new_order",
			regexp_replace("line_id", '^(\d+)[.,]0$', '\1') AS "new_line"
		FROM "sales_lines" WHERE "source" = 0 AND ("order_id" ~ '^\d+[.,]0$' OR "line_id" ~ '^\d+[.,]0$')) AS "found")
UPDATE "sales_lines" SET "order_id" = "new_order", "line_id" = "new_line" FROM "renamed"
WHERE "sales_lines"."ctid" = "place" AND NOT EXISTS (
	SELECT FROM "sales_lines" AS "other" WHERE ("other"."shop_id", "other"."order_id", "other"."kind", "other"."line_id")
		= ("renamed"."shop_id", "new_order", "renamed"."kind", "new_line"));--> statement-breakpoint
WITH "renamed" AS (
	UPDATE "sales_lines" SET "sku" = left("sku", -2) WHERE "source" = 0 AND "sku" ~ '^\d+[.,]0$' RETURNING "shop_id", "sku")
INSERT INTO "sales_products" ("shop_id", "sku", "title", "category")
SELECT "shop_id", left("sku", -2), "title", "category" FROM "sales_products"
WHERE "sku" ~ '^\d+[.,]0$' AND ("shop_id", left("sku", -2)) IN (SELECT * FROM "renamed")
ON CONFLICT DO NOTHING;--> statement-breakpoint
DELETE FROM "sales_products" WHERE "sku" ~ '^\d+[.,]0$'
	AND ("shop_id", "sku") NOT IN (SELECT "shop_id", "sku" FROM "sales_lines" WHERE "sku" ~ '^\d+[.,]0$');
