ALTER TABLE "facts" ADD COLUMN "kind" text DEFAULT 'fact' NOT NULL;--> statement-breakpoint
ALTER TABLE "facts" ADD COLUMN "brand" text;--> statement-breakpoint
ALTER TABLE "facts" ADD COLUMN "category" text;--> statement-breakpoint
ALTER TABLE "facts" ADD COLUMN "scope" text GENERATED ALWAYS AS (coalesce('product:' || product_id, 'brand:' || translate(lower(brand), 'АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯё', 'абвгдеежзийклмнопрстуфхцчшщъыьэюяе'), 'category:' || translate(lower(category), 'АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯё', 'абвгдеежзийклмнопрстуфхцчшщъыьэюяе'), 'shop')) STORED NOT NULL;--> statement-breakpoint
ALTER TABLE "facts" ADD COLUMN "topic" text;--> statement-breakpoint
ALTER TABLE "facts" ADD COLUMN "article" text;--> statement-breakpoint
ALTER TABLE "facts" ADD COLUMN "search" "tsvector" GENERATED ALWAYS AS (to_tsvector('russian', translate(lower(translate(question || ' ' || coalesce(topic, '') || ' ' || answer, '-/', '  ')), 'АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯё', 'абвгдеежзийклмнопрстуфхцчшщъыьэюяе')) || array_to_tsvector(array[md5(shop_id::text || ' ' || coalesce('product:' || product_id, 'brand:' || translate(lower(brand), 'АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯё', 'абвгдеежзийклмнопрстуфхцчшщъыьэюяе'), 'category:' || translate(lower(category), 'АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯё', 'абвгдеежзийклмнопрстуфхцчшщъыьэюяе'), 'shop'))])) STORED;--> statement-breakpoint
ALTER TABLE "facts" ADD COLUMN "conflicts" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "products" ADD COLUMN "brand" text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "products" ADD COLUMN "category" text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "products" ADD COLUMN "on_sale" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX "facts_scope" ON "facts" USING btree ("shop_id","scope","kind","topic","id") WHERE removed_at is null;--> statement-breakpoint
CREATE INDEX "facts_wording" ON "facts" USING btree ("shop_id","scope",md5(translate(lower(question || ' ' || answer), 'АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯё', 'абвгдеежзийклмнопрстуфхцчшщъыьэюяе'))) WHERE removed_at is null;--> statement-breakpoint
CREATE INDEX "facts_search" ON "facts" USING gin ("search") WITH (fastupdate=false) WHERE removed_at is null;--> statement-breakpoint
CREATE INDEX "facts_recommended" ON "facts" USING btree ("shop_id","article") WHERE article is not null and removed_at is null;