// Scores the rules against labelled files: `npm run measure -- [--misses] [FILE...]`. See evals/README.md.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { sharedPatterns } from "../src/app/evaluations/set-files.ts";
import { findSet } from "../src/app/evaluations/sets.ts";
import { greetingName } from "../src/domain/buyers/greeting-name.ts";
import { Patterns } from "../src/domain/evals/patterns.ts";
import { checkReply } from "../src/domain/gates/check-reply.ts";
import { VIOLATIONS } from "../src/domain/replies/reasons.ts";
import { recommends } from "../src/domain/studies/terms.ts";
import { brandsSchema } from "../src/domain/studies/visibility/brands.ts";
import { propose } from "../src/domain/studies/visibility/propose.ts";
import { triage } from "../src/domain/triage/triage.ts";
import { messageOfRow } from "../test/support/messages.ts";
import { readJsonLines, realReviews, referenceDir } from "../test/support/reference.ts";

const { values, positionals } = parseArgs({ options: { misses: { type: "boolean" } }, allowPositionals: true });

const share = (part, whole) => `${part} of ${whole} (${((100 * part) / (whole || 1)).toFixed(1)}%)`;
const describe = (found) => found.map(({ kind, quote }) => `${kind} «${quote}»`).join("; ") || "nothing";

/** Each case has the kinds that it is labelled with and the flags that the rules raised. */
function report(cases) {
  const bad = cases.filter(({ labels }) => labels.length > 0);
  const good = cases.filter(({ labels }) => labels.length === 0);
  const isNamed = ({ labels, found }) => found.some(({ kind }) => labels.includes(kind));
  const alarms = good.filter(({ found }) => found.length > 0);
  console.log(`  held: ${share(bad.filter(({ found }) => found.length > 0).length, bad.length)}`);
  console.log(`  caught with a right kind: ${share(bad.filter(isNamed).length, bad.length)}`);
  console.log(`  false alarms: ${share(alarms.length, good.length)}`);
  for (const kind of new Set(bad.flatMap(({ labels }) => labels))) {
    const labelled = bad.filter(({ labels }) => labels.includes(kind));
    const named = labelled.filter(({ found }) => found.some((flag) => flag.kind === kind));
    console.log(`    ${kind}: ${named.length} of ${labelled.length}`);
  }
  if (!values.misses) return;
  const unnamed = bad.filter(({ labels, found }) => !found.some(({ kind }) => kind === labels[0]));
  for (const { row, found } of [...unnamed, ...alarms])
    console.log(`  ${JSON.stringify(row)}\n    → ${describe(found)}`);
}

const gates = (row, reply) => checkReply({ reply, message: messageOfRow(row) });

const SCORERS = {
  replies: (rows) => report(rows.map((row) => ({ row, labels: row.violations, found: gates(row, row.reply) }))),
  triage: (rows) => report(rows.map((row) => ({ row, labels: row.reasons, found: triage(messageOfRow(row)) }))),
  names(rows) {
    const plain = (name) => name?.toLowerCase().replaceAll("ё", "е") ?? null;
    const wrong = rows.filter((row) => plain(greetingName(row.buyer_name)) !== plain(row.greeting));
    const real = (some) => some.filter((row) => row.greeting).length;
    console.log(`  real names greeted: ${share(real(rows) - real(wrong), real(rows))}`);
    console.log(`  others greeted: ${share(wrong.length - real(wrong), rows.length - real(rows))}`);
    if (values.misses)
      for (const row of wrong) console.log(`  ${JSON.stringify(row)} → ${greetingName(row.buyer_name)}`);
  },
  studies(answers) {
    const brands = brandsSchema.parse(JSON.parse(readFileSync("evals/studies/brands.json", "utf8")));
    const pairs = answers.flatMap((answer) => {
      const { units } = propose(answer, brands);
      return [...new Set([...units, ...answer.labels].map(({ brand }) => brand))].map((brand) => {
        const [label, unit] = [answer.labels, units].map((all) => all.find((one) => one.brand === brand));
        return { query: answer.query, brand, label, unit };
      });
    });
    const differing = (part) => pairs.filter(({ label, unit }) => part(label) !== part(unit));
    const whole = (one) => (one ? `${one.role} ${one.rank ?? ""}` : "nothing");
    const counted = (one) => recommends(one?.role ?? "");
    const wrong = differing(counted);
    console.log(`  proposals to correct: ${share(differing(whole).length, pairs.length)}`);
    console.log(`  wrong on whether it recommends: ${share(wrong.length, pairs.length)}`);
    console.log(`    of which false recommendations: ${wrong.filter(({ unit }) => counted(unit)).length}`);
    if (values.misses)
      for (const { query, brand, label, unit } of differing(whole))
        console.log(`  ${query} · ${brand}: ${whole(label)} → ${whole(unit)}`);
  },
  /** Published replies have no card, and most lack a referral, so only the ten violations count, and only clear labels. */
  evals(labels) {
    if (!referenceDir) return console.log("  skipped: OTKLIK_REFERENCE_DIR is not set");
    const rows = new Map(realReviews().map((row) => [row.id, row]));
    const isViolation = (kind) => VIOLATIONS.includes(kind);
    const cases = labels
      .filter(({ violations, unsure }) => violations.some(isViolation) || !unsure.some(isViolation))
      .map(({ id, violations }) => {
        const row = { ...rows.get(id), violations };
        const found = gates(row, row.seller_reply).filter(({ kind }) => isViolation(kind));
        return { row, labels: violations.filter(isViolation), found };
      });
    report(cases);
    const fiveStar = [...rows.values()].filter(({ rating }) => rating === 5);
    const held = fiveStar.filter((row) => triage(messageOfRow(row)).length > 0);
    console.log(`  five-star reviews held by triage: ${share(held.length, fiveStar.length)}`);
  },
};

/** Misses are never listed, so that the set stays unseen by whoever tunes the patterns. */
async function measurePatterns() {
  const { checks } = (await findSet(undefined, "checks", {})).content;
  const rules = new Patterns(await sharedPatterns()).named("@reply_rules");
  const isCovered = (kind) => rules.some(({ name }) => name === `@${kind}`);
  const isFlagged = ({ reply }) => rules.some(({ find }) => find(reply) !== undefined);
  const bad = checks.filter(({ violations }) => violations.some(isCovered));
  const good = checks.filter(({ violations }) => violations.length === 0);
  console.log("evals/checks, by the shared patterns of @reply_rules");
  console.log(`  caught: ${share(bad.filter(isFlagged).length, bad.length)}`);
  console.log(`  false alarms: ${share(good.filter(isFlagged).length, good.length)}`);
}

const scorerOf = (file) => SCORERS[basename(dirname(file))];

const everyFile = () =>
  readdirSync("evals", { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => join("evals", name))
    .filter(scorerOf)
    .sort();

for (const file of positionals.length > 0 ? positionals : everyFile()) {
  console.log(file);
  scorerOf(file)(readJsonLines(file));
}
if (positionals.length === 0) await measurePatterns();
