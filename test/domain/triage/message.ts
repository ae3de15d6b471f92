import { triage } from "../../../src/domain/triage/triage.ts";

export function message(fields) {
  const blank = { product: "", card: "", rating: null, buyerName: "", text: "", pros: "", cons: "", tags: [] };
  return { kind: "review", marketplace: "wildberries", ...blank, ...fields };
}

export function reasonsFor(fields) {
  return triage(message(fields)).map((flag) => flag.kind);
}
