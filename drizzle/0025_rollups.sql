CREATE TABLE "call_rollups" (
	"workspace_id" bigint NOT NULL,
	"day" timestamp with time zone NOT NULL,
	"shop_id" bigint NOT NULL,
	"purpose" text NOT NULL,
	"task" text NOT NULL,
	"model" text NOT NULL,
	"calls" bigint NOT NULL,
	"cost_nanoroubles" bigint NOT NULL,
	"unbilled" bigint NOT NULL,
	"estimated" bigint NOT NULL,
	"simulated" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "rating_rollups" (
	"shop_id" bigint NOT NULL,
	"product_id" text NOT NULL,
	"month" timestamp with time zone NOT NULL,
	"stars" smallint NOT NULL,
	"reviews" bigint NOT NULL
);
--> statement-breakpoint
CREATE INDEX "call_rollups_workspace" ON "call_rollups" USING btree ("workspace_id","day","shop_id","task");--> statement-breakpoint
CREATE INDEX "call_rollups_day" ON "call_rollups" USING btree ("day");--> statement-breakpoint
CREATE INDEX "rating_rollups_product" ON "rating_rollups" USING btree ("shop_id","product_id","month");--> statement-breakpoint
-- Each session plans these once, and the settings keep a plan made for a small table from reading all of a large one.
CREATE FUNCTION roll_up_ratings() RETURNS trigger LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
	changes "rating_rollups"[];
BEGIN
	IF TG_OP = 'UPDATE' THEN
		changes := ARRAY(
			SELECT ("shop_id", "product_id", date_trunc('month', "written_at", 'UTC'), "rating", sign)::"rating_rollups"
			FROM (SELECT OLD.*, -1 AS sign UNION ALL SELECT NEW.*, 1) AS changed
			WHERE "kind" = 'review' AND "state" <> 'withdrawn' AND "deleted_at" IS NULL AND "product_id" IS NOT NULL AND "rating" IS NOT NULL);
	ELSE
		changes := ARRAY(
			SELECT ("shop_id", "product_id", date_trunc('month', "written_at", 'UTC'), "rating",
				CASE TG_OP WHEN 'INSERT' THEN count(*) ELSE -count(*) END)::"rating_rollups"
			FROM changed
			WHERE "kind" = 'review' AND "state" <> 'withdrawn' AND "deleted_at" IS NULL AND "product_id" IS NOT NULL AND "rating" IS NOT NULL
			GROUP BY "shop_id", "product_id", date_trunc('month', "written_at", 'UTC'), "rating");
	END IF;
	IF cardinality(changes) = 0 THEN RETURN NULL; END IF;
	WITH replaced AS (
		DELETE FROM "rating_rollups" WHERE ctid = ANY(ARRAY(
			SELECT free.ctid FROM unnest(changes) AS change, LATERAL (
				SELECT ctid FROM "rating_rollups"
				WHERE ("shop_id", "product_id", "month", "stars") = (change."shop_id", change."product_id", change."month", change."stars")
				FOR UPDATE SKIP LOCKED) AS free))
		RETURNING *)
	INSERT INTO "rating_rollups"
	SELECT "shop_id", "product_id", "month", "stars", sum("reviews")
	FROM (SELECT * FROM replaced UNION ALL SELECT * FROM unnest(changes)) AS parts
	GROUP BY 1, 2, 3, 4 HAVING sum("reviews") <> 0;
	RETURN NULL;
END $$;--> statement-breakpoint
CREATE TRIGGER replies_rollup_insert AFTER INSERT ON "replies" REFERENCING NEW TABLE AS changed
	FOR EACH STATEMENT EXECUTE FUNCTION roll_up_ratings();--> statement-breakpoint
CREATE TRIGGER replies_rollup_delete AFTER DELETE ON "replies" REFERENCING OLD TABLE AS changed
	FOR EACH STATEMENT EXECUTE FUNCTION roll_up_ratings();--> statement-breakpoint
-- For each row, since only then can a condition spare a reply's ordinary steps the call.
CREATE TRIGGER replies_rollup_update AFTER UPDATE ON "replies"
	FOR EACH ROW WHEN (
		(OLD."shop_id", OLD."product_id", OLD."written_at", OLD."rating", OLD."kind", OLD."state" = 'withdrawn', OLD."deleted_at")
		IS DISTINCT FROM
		(NEW."shop_id", NEW."product_id", NEW."written_at", NEW."rating", NEW."kind", NEW."state" = 'withdrawn', NEW."deleted_at")
	) EXECUTE FUNCTION roll_up_ratings();--> statement-breakpoint
INSERT INTO "rating_rollups"
SELECT "shop_id", "product_id", date_trunc('month', "written_at", 'UTC'), "rating", count(*) FROM "replies"
WHERE "kind" = 'review' AND "state" <> 'withdrawn' AND "deleted_at" IS NULL AND "product_id" IS NOT NULL AND "rating" IS NOT NULL
GROUP BY 1, 2, 3, 4;--> statement-breakpoint
CREATE FUNCTION roll_up_calls() RETURNS trigger LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
	changes "call_rollups"[] := '{}';
BEGIN
	IF TG_OP <> 'DELETE' THEN
		changes := ARRAY(
			SELECT (coalesce("workspace_id", 0), date_trunc('day', "created_at", 'UTC'), coalesce("shop_id", 0), "purpose", "task", "model",
				count(*), sum("cost_nanoroubles"), sum(("outcome" IN ('timeout', 'started'))::int), sum("estimated"::int), sum("simulated"::int)
			)::"call_rollups"
			FROM added GROUP BY "workspace_id", date_trunc('day', "created_at", 'UTC'), "shop_id", "purpose", "task", "model");
	END IF;
	IF TG_OP <> 'INSERT' THEN
		changes := changes || ARRAY(
			SELECT (coalesce("workspace_id", 0), date_trunc('day', "created_at", 'UTC'), coalesce("shop_id", 0), "purpose", "task", "model",
				-count(*), -sum("cost_nanoroubles"), -sum(("outcome" IN ('timeout', 'started'))::int), -sum("estimated"::int), -sum("simulated"::int)
			)::"call_rollups"
			FROM removed GROUP BY "workspace_id", date_trunc('day', "created_at", 'UTC'), "shop_id", "purpose", "task", "model");
	END IF;
	WITH replaced AS (
		DELETE FROM "call_rollups" WHERE ctid = ANY(ARRAY(
			SELECT free.ctid FROM unnest(changes) AS change, LATERAL (
				SELECT ctid FROM "call_rollups"
				WHERE ("workspace_id", "day", "shop_id", "purpose", "task", "model")
					= (change."workspace_id", change."day", change."shop_id", change."purpose", change."task", change."model")
				FOR UPDATE SKIP LOCKED) AS free))
		RETURNING *)
	INSERT INTO "call_rollups"
	SELECT "workspace_id", "day", "shop_id", "purpose", "task", "model",
		sum("calls"), sum("cost_nanoroubles"), sum("unbilled"), sum("estimated"), sum("simulated")
	FROM (SELECT * FROM replaced UNION ALL SELECT * FROM unnest(changes)) AS parts
	GROUP BY 1, 2, 3, 4, 5, 6
	HAVING (sum("calls"), sum("cost_nanoroubles"), sum("unbilled"), sum("estimated"), sum("simulated")) <> (0, 0, 0, 0, 0);
	RETURN NULL;
END $$;--> statement-breakpoint
CREATE TRIGGER model_calls_rollup_insert AFTER INSERT ON "model_calls" REFERENCING NEW TABLE AS added
	FOR EACH STATEMENT EXECUTE FUNCTION roll_up_calls();--> statement-breakpoint
CREATE TRIGGER model_calls_rollup_update AFTER UPDATE ON "model_calls" REFERENCING OLD TABLE AS removed NEW TABLE AS added
	FOR EACH STATEMENT EXECUTE FUNCTION roll_up_calls();--> statement-breakpoint
CREATE TRIGGER model_calls_rollup_delete AFTER DELETE ON "model_calls" REFERENCING OLD TABLE AS removed
	FOR EACH STATEMENT EXECUTE FUNCTION roll_up_calls();--> statement-breakpoint
INSERT INTO "call_rollups"
SELECT coalesce("workspace_id", 0), date_trunc('day', "created_at", 'UTC'), coalesce("shop_id", 0), "purpose", "task", "model",
	count(*), sum("cost_nanoroubles"), sum(("outcome" IN ('timeout', 'started'))::int), sum("estimated"::int), sum("simulated"::int)
FROM "model_calls" GROUP BY 1, 2, 3, 4, 5, 6;--> statement-breakpoint
ANALYZE "rating_rollups", "call_rollups";
