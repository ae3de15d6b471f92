CREATE TABLE "wording_previews" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "wording_previews_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"person_id" bigint NOT NULL,
	"change" jsonb NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "wording_previews_one" UNIQUE("shop_id","person_id")
);
--> statement-breakpoint
ALTER TABLE "facts" ADD COLUMN "answer_version" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "facts" ADD COLUMN "lapsed" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "revisions" ADD COLUMN "basis" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "products" ADD COLUMN "version" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "wording_previews" ADD CONSTRAINT "wording_previews_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "wording_previews" ADD CONSTRAINT "wording_previews_person_id_members_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."members"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "facts_lapsing" ON "facts" USING btree ("expires_at") WHERE not lapsed and removed_at is null;--> statement-breakpoint
-- Earlier drafts have no record, so each is taken to rest on all that its writer could have seen. That is needed for
-- those that may yet be sent, and for sent answers that came from a fact, which a correction puts in doubt.
WITH "drafts" AS (
	SELECT v.reply_id, v.number, v.text, v.source, v.created_at, r.shop_id, r.product_id, r.kind, r.rating, s.voice,
		r.kind = 'question' AND r.card_gap IS TRUE AS from_facts,
		v.source = 'model' AND NOT coalesce(r.kind = 'review' AND coalesce(r.rating, 5) >= 4
			AND r.classification @> '{"sentiment": "positive", "owner": "none"}', false) AS saw_card,
		coalesce((SELECT max(e.created_at) FROM audit_events e
			WHERE e.reply_id = r.id AND e.event = 'drafting_started' AND e.revision < v.number), r.created_at) AS begun_at
	FROM revisions v JOIN replies r ON r.id = v.reply_id JOIN shops s ON s.id = r.shop_id
	WHERE v.text IS NOT NULL AND r.expired_at IS NULL AND (
		v.number = r.revision AND r.state NOT IN ('published', 'answered_elsewhere', 'withdrawn')
		OR r.card_gap AND EXISTS (SELECT FROM attempts a WHERE a.reply_id = r.id AND a.revision = v.number))
), "wordings" AS (
	SELECT d.reply_id, d.number, jsonb_object_agg(w.name, left(encode(sha256(convert_to(w.words, 'UTF8')), 'hex'), 12)) AS digests
	FROM "drafts" d, LATERAL (VALUES
		('instructions', CASE WHEN d.source = 'model' THEN d.voice ->> 'instructions' END),
		('returnWording', CASE WHEN d.saw_card AND d.kind = 'review' OR strpos(d.text, d.voice ->> 'returnWording') > 0
			THEN d.voice ->> 'returnWording' END),
		('templates', CASE WHEN d.source = 'template' THEN (SELECT string_agg(own.words, E'\n\n' ORDER BY own.place)
			FROM jsonb_array_elements_text(d.voice -> 'templates' -> d.rating::text) WITH ORDINALITY own (words, place)) END)
	) w (name, words)
	WHERE w.words <> '' GROUP BY d.reply_id, d.number
)
UPDATE "revisions" SET "basis" = coalesce(w.digests, '{}') || jsonb_strip_nulls(jsonb_build_object(
	-- Every fact starts at version 1, so 0 marks an answer that has been corrected since the draft was begun.
	'facts', (SELECT jsonb_agg(jsonb_build_object('id', f.id, 'cited', nullif(d.from_facts, false), 'version',
			CASE WHEN EXISTS (SELECT FROM fact_history h
				WHERE h.fact_id = f.id AND h.change = 'corrected' AND h.created_at >= d.begun_at) THEN 0 ELSE 1 END) ORDER BY f.id)
		FROM facts f
		WHERE d.saw_card AND f.shop_id = d.shop_id AND (f.product_id IS NULL OR f.product_id = d.product_id)
			AND f.created_at <= d.created_at AND coalesce(least(f.removed_at, f.doubted_at, f.expires_at) >= d.begun_at, true)),
	'card', (SELECT p.version FROM products p WHERE d.saw_card AND p.shop_id = d.shop_id AND p.product_id = d.product_id),
	'signature', (SELECT known.words
		FROM jsonb_array_elements_text(jsonb_build_array(d.voice -> 'signature') || coalesce(d.voice -> 'formerSignatures', '[]')) known (words)
		WHERE right(d.text, length(known.words) + 1) = E'\n' || known.words ORDER BY length(known.words) DESC LIMIT 1)))
FROM "drafts" d LEFT JOIN "wordings" w USING (reply_id, number)
WHERE "revisions".reply_id = d.reply_id AND "revisions".number = d.number;
