import type { HttpResponse } from "../http.ts";
import type { SendResult } from "../marketplace.ts";
import { writtenSchema } from "./schemas.ts";

export function judgeWrite({ status, body }: HttpResponse): SendResult {
  const written = writtenSchema.safeParse(body).data;
  if (status >= 400) {
    const reasons = written?.errors?.map(({ code, message }) => message || code) ?? [];
    return { outcome: "refused", detail: reasons.join("; ") || `HTTP ${status}` };
  }
  return written?.status === "ERROR"
    ? { outcome: "unknown" }
    : { outcome: "accepted", postedId: written?.result ?? null };
}
