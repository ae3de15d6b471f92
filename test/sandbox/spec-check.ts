import { readFileSync } from "node:fs";
import { join } from "node:path";
import { mapKeys } from "es-toolkit";
import { OpenAPIBackend } from "openapi-backend";
import { afterEach, expect, it } from "vitest";
import type { MarketplaceName } from "../../src/domain/marketplace.ts";
import { MALFORMED_TIME } from "../../src/sandbox/marketplaces/items.ts";
import { referenceDir } from "../support/reference.ts";

/** Statuses that the real services give although their documents don't list them on every operation. */
const UNLISTED_STATUSES: Record<MarketplaceName, number[]> = {
  wildberries: [400, 403, 410],
  ozon: [400, 401, 403, 404, 410, 429],
  yandex_market: [410, 423],
};

/** Fails each test in which `take` gives a departure from the documents. Without them, the check shows as skipped. */
export function expectNoDepartures(take) {
  if (referenceDir) afterEach(() => expect(take()).toEqual([]));
  else it.skip("keeps to the OpenAPI documents, which needs OTKLIK_REFERENCE_DIR");
}

/**
 * Checks a stand-in's traffic against an OpenAPI document: pass `onExchange` to the server, then expect `problems`
 * to be empty. Without the reference folder nothing is checked and `enabled` is false.
 *
 * `requests: false` is for tests that send bad requests on purpose.
 */
export async function specCheck(name: MarketplaceName, { requests = true } = {}) {
  const problems: string[] = [];
  if (!referenceDir) return { enabled: false, problems, onExchange: undefined };

  const api = new OpenAPIBackend({
    definition: readDocument(name),
    quick: true,
    ajvOpts: { strict: false, formats: { "date-time": isDateTime }, logger: false },
  });
  await api.init();

  function onExchange({ method, path, query, headers, requestBody, status, responseBody }) {
    const report = (what) => problems.push(`${method} ${path}: ${what}`);
    const reportAll = (part, { errors }) => {
      for (const error of errors ?? []) report(`${part}${error.instancePath} ${error.message}`);
    };

    // Ozon's document leaves out the files of chats, and types the list of rFBS returns as one of its rows.
    if (path.startsWith("/v2/chat/file/")) return;
    if (path === "/v2/returns/rfbs/list" && status === 200)
      responseBody = { returns: responseBody?.returns?.[0] ?? {} };

    const request = { method, path, query, headers, body: validatable(requestBody) };
    const operation = api.matchOperation(request);
    if (!operation) return requests && report("no such operation");
    if (requests) reportAll("request", api.validateRequest(request, operation));

    if (status === 0 || status >= 500) return;
    const response = operation.responses?.[status];
    if (!response) return UNLISTED_STATUSES[name].includes(status) || report(`status ${status} is not documented`);
    if (response.content) reportAll("response", api.validateResponse(validatable(responseBody), operation, status));
    else if (responseBody !== undefined) report(`status ${status} has no body`);
  }

  return { enabled: true, problems, onExchange };
}

/**
 * The validator knows no bigints, and rounding them would make neighbouring ids equal, so each int64 becomes a safe
 * integer of its own. A time that a test spoilt on purpose is no problem of the stand-in's.
 */
function validatable(value, seen = new Map()) {
  if (value === MALFORMED_TIME) return new Date(0).toISOString();
  if (typeof value === "bigint" && BigInt.asIntN(64, value) === value) {
    if (!seen.has(value)) seen.set(value, Math.sign(Number(value)) * (Number.MAX_SAFE_INTEGER - seen.size));
    return seen.get(value);
  }
  if (Array.isArray(value)) return value.map((entry) => validatable(entry, seen));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, validatable(entry, seen)]));
}

const isDateTime = (text) => /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(text);

/** OpenAPI 3.0 flags a bound as exclusive, where the validator wants the bound itself. */
function withNumericBounds(_key, schema) {
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ]) {
    if (schema?.[flag] === true) schema[flag] = schema[bound];
    else if (schema?.[flag] === false) delete schema[flag];
  }
  return schema;
}

function readSpec(file, prefix = "") {
  // The validator reads only application/json, and only operations that have an id.
  const text = readFileSync(join(referenceDir, "specs", `${file}.openapi.json`), "utf8")
    .replaceAll(/"application\/(problem\+json|json; charset=utf-8)"|"multipart\/form-data"/g, '"application/json"')
    .replaceAll(/"#\/components\/(\w+)\//g, `"#/components/$1/${prefix}`);
  return JSON.parse(text, withNumericBounds);
}

/** Chats and claims have a document of their own, whose components may share names with the main one's. */
function addCases(document, file) {
  const { paths, components } = readSpec(`chats-and-claims.${file}`, "cases_");
  for (const [path, item] of Object.entries(paths)) document.paths[path] = { ...document.paths[path], ...item };
  for (const [group, members] of Object.entries(components)) {
    const named = group === "securitySchemes" ? members : mapKeys(members, (_, key) => `cases_${key}`);
    document.components[group] = { ...document.components[group], ...named };
  }
  return document;
}

function readDocument(name) {
  const file = name.replace("_", "-");
  const document = addCases(readSpec(file), file);
  // Wildberries' finance report gives only the `fields` asked for, though its document requires nearly all.
  for (const schema of Object.values(document.components.schemas)) {
    if (schema.properties?.sellerOperName) delete schema.required;
  }
  for (const [path, item] of Object.entries(document.paths)) {
    for (const method of ["get", "post", "put", "patch", "delete"]) {
      if (item[method]) item[method].operationId ??= `${method} ${path}`;
    }
  }
  return document;
}
