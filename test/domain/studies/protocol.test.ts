import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { isSameHost, isSameModel } from "../../../src/domain/models/identity.ts";
import { canonical, parseProtocol } from "../../../src/domain/studies/protocol.ts";
import { plannedRuns } from "../../../src/domain/studies/runs.ts";

const example = (name) => JSON.parse(readFileSync(`docs/examples/${name}.json`, "utf8"));
const [visibility, order] = [example("visibility-study"), example("order-test")];
const [gpt] = visibility.systems;
const withSystem = (more) => ({ ...visibility, systems: [{ ...gpt, ...more }] });

it.each([
  [{ ...visibility, temperature: 0 }, "temperature: A sampling parameter"],
  [withSystem({ params: { topP: 1 } }), "systems.0.params.topP: A sampling parameter"],
  [withSystem({ seed: 7 }), "systems.0.seed: A sampling parameter"],
  [{ ...visibility, brands: [{ name: "X", top_k: 1 }] }, "brands.0.top_k: A sampling parameter"],
  [withSystem({ provider: undefined }), "systems.0.provider: Name the one provider"],
  [withSystem({ models: ["other/model"] }), 'Unrecognized key: "models"'],
  [withSystem({ model: "openrouter:openrouter/auto" }), "a router over many models"],
  [withSystem({ model: "openrouter:openai/gpt-5.2:online" }), "Leave out :online"],
  [withSystem({ model: "yandex:aliceai-llm", provider: undefined }), "Only models on OpenRouter can search"],
  [{ ...visibility, systems: [gpt, gpt] }, "systems.1.name: Given twice"],
  [{ ...visibility, queries: [visibility.queries[0], visibility.queries[0]] }, "queries.1.id: Given twice"],
  [
    { ...visibility, queries: Array.from({ length: 100 }, (_, id) => ({ id: `${id}`, text: "?", repetitions: 20 })) },
    "6000 answers",
  ],
  [{ ...order, systems: [gpt] }, "from its cards alone"],
  [null, "protocol: "],
])("refuses protocol %#, naming the fault", (protocol, fault) => {
  expect(() => parseProtocol(protocol)).toThrow(fault);
});

it("takes a temperature on a card for a fact, and reads a frozen protocol as itself", () => {
  const offers = order.offers.map((offer) => ({ ...offer, fields: { ...offer.fields, temperature: "100 °C" } }));
  for (const written of [{ ...order, offers }, withSystem({ web_search: true }), withSystem({ web_search: false })]) {
    const frozen = canonical(parseProtocol(written));
    expect(canonical(parseProtocol(JSON.parse(frozen)))).toBe(frozen);
  }
});

it("shuffles the same runs by the seed alone, and asks the bare query", () => {
  const runs = (seed) => plannedRuns(parseProtocol({ ...visibility, seed }));
  const names = (seed) => runs(seed).map(({ system, subject, repetition }) => [system, subject, repetition].join());
  expect(new Set(names(1)).size).toBe(24);
  expect(names(1)).toEqual(names(1));
  expect(names(2)).not.toEqual(names(1));
  expect(names(2).sort()).toEqual(names(1).sort());
  const { request } = runs(1).find(({ subject }) => subject === "steel");
  expect(request.messages).toEqual([{ role: "user", content: visibility.queries[0].text }]);
});

it.each([
  ["openai/gpt-5.2", "openai/gpt-5.2-20251211", true],
  ["anthropic/claude-sonnet-4.5", "anthropic/claude-4.5-sonnet-20250929", true],
  ["aliceai-llm", "gpt://b1g/aliceai-llm/latest", true],
  ["openai/gpt-5.2", "openai/gpt-5.2-mini", false],
  ["openai/gpt-5", "openai/gpt-5.2", false],
  ["openai/gpt-4o-2024-05-13", "openai/gpt-4o-2024-11-20", false],
])("%s answering as %s is the same model: %s", (asked, answered, same) => {
  expect(isSameModel(asked, answered)).toBe(same);
});

it("knows a host by its title", () => {
  expect([isSameHost("google-ai-studio", "Google AI Studio"), isSameHost("openai", "Azure")]).toEqual([true, false]);
});
