// How a route describes and sends a file.

import { z } from "@hono/zod-openapi";

const FILE_TYPES = {
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  csv: "text/csv",
  sql: "application/sql",
  html: "text/html",
};
type Format = keyof typeof FILE_TYPES;

export const bytesSchema = z.string().openapi({ format: "binary" });

export const fileQuery = z.object({
  format: z.enum(["xlsx", "csv"]).default("xlsx"),
  language: z.enum(["ru", "en"]).optional().describe("In place of Accept-Language, which a link can't set"),
});

export const fileOf = (...formats: Format[]) => ({
  description: "The file",
  content: Object.fromEntries(formats.map((format) => [FILE_TYPES[format], { schema: bytesSchema }])),
});

export function sendFile(name: string, format: Format, content: Uint8Array | string, headers?: Record<string, string>) {
  const safe = `${name.replace(/[^\p{L}\d._-]+/gu, "_")}.${format}`;
  // Browsers take the second name, which may be Russian, and curl the first.
  const names = `filename="${safe.replace(/[^\w.-]+/g, "_")}"; filename*=UTF-8''${encodeURIComponent(safe)}`;
  return new Response(Buffer.from(content), {
    headers: { ...headers, "content-type": FILE_TYPES[format], "content-disposition": `attachment; ${names}` },
  });
}
