import type { Context } from "hono";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";

export const picture = (c: Context) => c.body(Buffer.from(PIXEL, "base64"), 200, { "Content-Type": "image/png" });
