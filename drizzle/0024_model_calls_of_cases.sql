ALTER TABLE "model_calls" ADD COLUMN "case_id" bigint;--> statement-breakpoint
ALTER TABLE "model_calls" ADD CONSTRAINT "model_calls_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "model_calls_case" ON "model_calls" USING btree ("case_id","id") WHERE case_id is not null;