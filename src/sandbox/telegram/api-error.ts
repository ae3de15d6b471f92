import type { ContentfulStatusCode } from "hono/utils/http-status";

/** A refusal, which the server turns into the Bot API's error envelope. */
export class ApiError extends Error {
  constructor(
    readonly code: ContentfulStatusCode,
    description: string,
    readonly parameters?: { retry_after?: number; migrate_to_chat_id?: number },
  ) {
    super(description);
  }
}

export const badRequest = (reason: string) => new ApiError(400, `Bad Request: ${reason}`);

export const tooManyRequests = (seconds: number) =>
  new ApiError(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds });
