-- A model's draft that no person approved has not met today's checks, so it is drafted again before it can be sent.
WITH "unchecked" AS (
	UPDATE "replies" r
	SET "state" = 'received', "approved_revision" = NULL, "version" = r.version + 1, "tries" = 0, "state_since" = now(), "due_at" = now()
	FROM "revisions" v
	WHERE v.reply_id = r.id AND v.number = r.revision AND r.state = 'approved' AND v.source = 'model'
		AND NOT EXISTS (SELECT FROM audit_events e WHERE e.reply_id = r.id AND e.revision = r.revision AND e.event = 'approved')
	RETURNING r.id, r.revision
)
INSERT INTO "audit_events" ("reply_id", "event", "state", "revision")
SELECT id, 'settings_changed', 'received', revision FROM "unchecked";
