import { countBy, sumBy } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { cardGaps, orderFigures } from "../../domain/studies/order/figures.ts";
import type { OrderProtocol, VisibilityProtocol } from "../../domain/studies/protocol.ts";
import type { StudySummary } from "../../domain/studies/summary.ts";
import { ORDER_OUTCOMES, ROLES, type Unit } from "../../domain/studies/terms.ts";
import { visibilityFigures } from "../../domain/studies/visibility/figures.ts";
import { type Recorded, recordOf, reviewOf } from "./decisions.ts";
import { freezesOf, isCurrent } from "./freeze.ts";
import { ordersOf } from "./proposals.ts";
import { type Study, seriesOf, studiesIn } from "./studies.ts";

const MOST_IN_TREND = 12;

function visibilityOf({ brands }: VisibilityProtocol, record: readonly Recorded[]) {
  const answers = record.flatMap((answer) => (answer.status === "valid" ? { ...answer, query: answer.subject } : []));
  const units = answers.flatMap(({ system, query, repetition, items }) =>
    items.flatMap(({ item: brand, standing: { verdict, rank } }): Unit | [] => {
      const role = ROLES.find((one) => one === verdict);
      return role ? { system, query, repetition, brand, role, rank } : [];
    }),
  );
  return visibilityFigures(answers, units, brands);
}

/** Each system apart: their runs are never pooled, with each other or with a visibility study's. */
function orderOf(protocol: OrderProtocol, record: readonly Recorded[]) {
  const orders = ordersOf(protocol);
  return protocol.systems.map(({ name: system }) => {
    const runs = record
      .filter((answer) => answer.system === system)
      .map(({ subject, repetition: round, status, reading, items: [{ standing } = { standing: undefined }] }) => {
        const outcome = ORDER_OUTCOMES.find((one) => one === standing?.verdict);
        // The reasons were read for the offer that the rules took to be chosen.
        const reasons = reading?.outcome?.offer === standing?.offer ? reading?.outcome?.reasons : [];
        return {
          subject,
          round,
          status,
          order: orders.get(subject) ?? [],
          outcome,
          offer: standing?.offer,
          lacking: reading?.outcome?.lacking,
          reasons,
        };
      });
    return { system, ...orderFigures(protocol, runs, protocol.seed), gaps: cardGaps(protocol, runs) };
  });
}

async function trendOf(db: Db, study: Study, protocol: VisibilityProtocol) {
  const series = (await seriesOf(db, study))
    .filter(({ id, state }) => id <= study.id && state !== "failed")
    .slice(0, MOST_IN_TREND)
    .reverse();
  const trend = [];
  for (const one of series.length > 1 ? series : []) {
    const record = await recordOf(db, one);
    const shares = visibilityOf(protocol, record).by_brand.map(({ brand, recommended }) => ({ brand, recommended }));
    trend.push({ id: one.id, at: one.createdAt, provisional: reviewOf(record).open > 0, shares });
  }
  return trend;
}

/** A study's figures as they stand, from decisions where there are any and proposals elsewhere. Nothing is called. */
export async function resultsOf(db: Db, study: Study) {
  const { id, name, protocol, protocolHash, createdAt } = study;
  const [record, [freeze]] = await Promise.all([recordOf(db, study), freezesOf(db, study)]);
  const review = reviewOf(record);
  const common = {
    ...{ id, name, protocolHash, createdAt, record, review },
    provisional: review.open > 0 || study.state === "running",
    simulated: record.some(({ simulated }) => simulated),
    valid: { count: record.filter(({ status }) => status === "valid").length, of: record.length },
    statuses: countBy(record, ({ status }) => status),
    cost: sumBy(record, ({ cost }) => cost),
    frozen: freeze && { sha256: freeze.sha256, codeVersion: freeze.codeVersion, current: isCurrent(freeze, record) },
  };
  return protocol.kind === "order"
    ? { ...common, kind: protocol.kind, protocol, systems: orderOf(protocol, record) }
    : {
        ...common,
        kind: protocol.kind,
        protocol,
        figures: visibilityOf(protocol, record),
        trend: await trendOf(db, study, protocol),
      };
}
export type Results = Awaited<ReturnType<typeof resultsOf>>;

export function summaryOf(results: Results): StudySummary {
  const { id, name, provisional, simulated, valid, review, createdAt } = results;
  const common = {
    id,
    name,
    day: createdAt.toISOString().slice(0, 10),
    provisional,
    simulated,
    valid,
    open: review.open,
  };
  if (results.kind === "order") {
    const named = (offer: string) => results.protocol.offers.find((one) => one.id === offer)?.name ?? offer;
    const systems = results.systems.map(({ system, verdict, test, byOffer, byPosition, gaps }) => ({
      ...{ system, verdict, p: test.p, byPosition },
      byOffer: byOffer.map(({ offer, chosen }) => ({ name: named(offer), chosen })),
      gaps: gaps.map(({ field }) => field),
    }));
    return { ...common, kind: "order", systems };
  }
  const brands = results.figures.by_brand.map(({ brand, recommended, first }, at) => ({
    brand,
    recommended,
    first,
    own: results.protocol.brands[at]?.own === true,
  }));
  return {
    ...common,
    kind: "visibility",
    brands: brands.sort((a, b) => +b.own - +a.own || b.recommended.count - a.recommended.count),
    jaccard: results.figures.stability.jaccard,
  };
}

/** The newest study of a kind that has any result. */
export async function latestSummary(db: Db, workspaceId: number, kind: Study["kind"]): Promise<StudySummary | null> {
  for (const study of await studiesIn(db, workspaceId, 50)) {
    if (study.kind !== kind || ["draft", "running", "failed"].includes(study.state)) continue;
    const results = await resultsOf(db, study);
    if (results.valid.count > 0) return summaryOf(results);
  }
  return null;
}
