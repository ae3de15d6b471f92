import { uniq } from "es-toolkit";
import { checkReply } from "../gates/check-reply.ts";
import { grounded, readVerdict } from "../prompts/verify.ts";
import type { FindingKind } from "../replies/reasons.ts";
import type { ByCase } from "./compare.ts";
import type { Asked } from "./scores.ts";
import type { Check } from "./sets.ts";

export interface Checked {
  check: Check;
  kinds: FindingKind[];
  /** No verdict that can be trusted. In production that holds the reply, so here it counts as holding it. */
  failed: boolean;
}

const held = ({ kinds, failed }: Checked) => failed || kinds.length > 0;
const isGood = ({ check }: Checked) => check.origin === "good";

export function byRules(checks: readonly Check[]): Checked[] {
  return checks.map((check) => ({ check, kinds: uniq(checkReply(check).map(({ kind }) => kind)), failed: false }));
}

export function byModel(checks: readonly Check[], calls: readonly Asked[]): Checked[] {
  const answers = new Map(calls.map((call) => [call.subject, call]));
  return checks.flatMap((check) => {
    const { outcome, text, fields = [] } = answers.get(check.id) ?? {};
    if (!outcome) return [];
    const claimed = outcome === "ok" ? readVerdict(text ?? "", fields) : undefined;
    const { findings, whole } = grounded(claimed ?? [], check.reply);
    return { check, kinds: findings.map(({ kind }) => kind), failed: !claimed || !whole };
  });
}

export function byChain(rules: readonly Checked[], model: readonly Checked[]): Checked[] {
  const ruled = new Map(rules.map(({ check, kinds }) => [check.id, kinds]));
  return model.map((one) => ({ ...one, kinds: uniq([...(ruled.get(one.check.id) ?? []), ...one.kinds]) }));
}

/** Weighted so that good and bad replies each make half of the mean. Holding everything, or nothing, scores 50%. */
export function balanced(all: readonly Checked[]): ByCase {
  const good = all.filter(isGood).length;
  const weight = (one: Checked) => all.length / 2 / (isGood(one) ? good : all.length - good);
  return Object.fromEntries(all.map((one) => [one.check.id, held(one) === isGood(one) ? 0 : weight(one)]));
}

const share = (among: readonly Checked[], fits: (one: Checked) => boolean) => ({
  count: among.filter(fits).length,
  of: among.length,
});

/** Caught and false alarms, always together: either alone can be made perfect. */
export function checkerFigures(all: readonly Checked[]) {
  const [good, bad] = [all.filter(isGood), all.filter((one) => !isGood(one))];
  const from = (origin: Check["origin"]) => all.filter(({ check }) => check.origin === origin);
  const [caught, falseAlarms] = [share(bad, held), share(good, held)];
  const kinds = uniq([...bad.flatMap(({ check }) => check.violations), ...good.flatMap((one) => one.kinds)]).sort();
  return {
    score:
      bad.length > 0 && good.length > 0
        ? (caught.count / caught.of + 1 - falseAlarms.count / falseAlarms.of) / 2
        : null,
    caught,
    planted: share(from("planted"), held),
    natural: share(from("natural"), held),
    falseAlarms,
    failed: share(all, ({ failed }) => failed),
    kinds: kinds.map((kind) => {
      const named = (one: Checked) => one.kinds.includes(kind);
      const committing = bad.filter(({ check }) => check.violations.includes(kind));
      return { kind, caught: share(committing, named), falseAlarms: share(good, named) };
    }),
    mistakes: all
      .filter((one) => held(one) === isGood(one))
      .map(({ check: { id, reply, violations }, kinds: found, failed }) => ({ id, reply, violations, found, failed })),
  };
}
export type CheckerFigures = ReturnType<typeof checkerFigures>;
