CREATE TABLE "sales_gaps" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "sales_gaps_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"shop_id" bigint NOT NULL,
	"days" jsonb NOT NULL,
	"sample" jsonb NOT NULL,
	"orders" jsonb
);
--> statement-breakpoint
ALTER TABLE "sales_gaps" ADD CONSTRAINT "sales_gaps_shop_id_shops_id_fk" FOREIGN KEY ("shop_id") REFERENCES "public"."shops"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "sales_gaps_shop" ON "sales_gaps" USING btree ("shop_id");