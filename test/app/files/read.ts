import { readReviews } from "../../../src/app/files/review-file.ts";
import { toSource } from "../../../src/app/files/source.ts";

export const reviewsIn = async (content, name = "reviews") => readReviews(toSource(Buffer.from(content)), name);
