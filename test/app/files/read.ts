import { readReviews } from "../../../src/app/replies/files/review-file.ts";
import { toSource } from "../../../src/tables/source.ts";

export const reviewsIn = async (content, name = "reviews") => readReviews(toSource(Buffer.from(content)), name);
