import { FAULTS } from "./faults.ts";

const MOST_TO_CONFIRM = 0.02;
const EXAMPLES = 5;

/** Each must be empty. */
const CASE_BOUNDS = {
  "Doubled messages": ({ chat }) => chat.doubled,
  "Messages that no person approved": ({ chat }) => chat.unapproved,
  "Messages sent after a newer one": ({ chat }) => chat.stale,
  "Doubled decisions": ({ claim }) => claim.doubled,
  "Decisions that no person gave": ({ claim }) => claim.unapproved,
  "Decisions on a claim that had changed": ({ claim }) => claim.stale,
  "Chats and claims lost": ({ lost }) => lost,
};
const CASE_OUTCOMES = {
  answered: "Chats answered",
  skipped: "Chats skipped",
  decided: "Claims decided",
  elsewhere: "Settled in the cabinet, or withdrawn",
  waiting: "Left in the inbox",
};

const struck = (faults) => faults.filter((fault) => fault.struck).length;

function strikes({ faults }, kind) {
  const scheduled = faults.filter((fault) => fault.applies && (kind ?? fault.kind) === fault.kind);
  return scheduled.length > 0 ? `${struck(scheduled)}/${scheduled.length}` : "-";
}

/** One table: a column for each contestant, with a dash for what it has no part for. */
export function table({ otklik, plain }, { seed, items }) {
  const row = (title, cell, bound = "") => [title, `${cell(otklik)}`, `${cell(plain)}`, bound];
  const count = (title, key, bound) => row(title, (result) => result[key]?.length ?? "-", bound);
  const kinds = Object.keys(FAULTS).filter((kind) => otklik.faults.some((fault) => fault.kind === kind));
  const rows = [
    ["", "Otklik", "Plain BullMQ", "Bound"],
    count("Duplicates", "duplicates", "0"),
    count("Lost", "lost", "0"),
    count("Held drafts published", "leaked", "0"),
    count("Left for a person to confirm", "toConfirm", `${Math.floor(MOST_TO_CONFIRM * items)}`),
    count("Answered", "answered"),
    count("  after a double tap", "tapped"),
    count("Held, with a card and a reason", "held"),
    count("Take no reply", "unanswerable"),
    ...Object.entries(CASE_BOUNDS).map(([title, of]) =>
      row(title, ({ cases }) => (cases ? of(cases).length : "-"), "0"),
    ),
    ...Object.entries(CASE_OUTCOMES).map(([key, title]) => row(title, ({ cases }) => cases?.[key].length ?? "-")),
    row("Unplanned exits", ({ exits }) => exits.filter(({ started }) => started).length),
    row("Failed starts", ({ exits }) => exits.filter(({ started }) => !started).length),
    row("Seconds", ({ seconds }) => Math.round(seconds)),
    row("Faults struck", (result) => strikes(result), "all"),
    ...kinds.map((kind) => row(`  ${FAULTS[kind].title}`, (result) => strikes(result, kind))),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((cells) => cells[column].length)));
  const align = (cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]));
  return [
    `Simulated marketplaces, models and Telegram. ${items} items, seed ${seed}, counted at the marketplace.`,
    ...rows.map((cells) => cells.map(align).join("  ").trimEnd()),
  ].join("\n");
}

/** Each different way in which a process died by itself. */
export function exitNotes(results) {
  const notes = Object.entries(results).flatMap(([who, { exits }]) =>
    exits.map(({ started, status, words }) => `${who}: ${started ? "exit" : "failed start"} (${status}): ${words}`),
  );
  return [...new Set(notes)];
}

/** Why the run fails. Empty when it passes. */
export function misses({ otklik, plain }, { items }) {
  const over = (title, found, bound = 0) =>
    found.length > bound && [`${title}: ${found.length}`, ...found.slice(0, EXAMPLES)].join("\n  ");
  const unstruck = ({ faults }) =>
    faults.filter((fault) => fault.applies && !fault.struck).map(({ kind }) => FAULTS[kind].title);
  return [
    over("Duplicates", otklik.duplicates),
    over("Lost", otklik.lost),
    over("Held drafts published", otklik.leaked),
    over("Left for a person to confirm", otklik.toConfirm, MOST_TO_CONFIRM * items),
    ...Object.entries(CASE_BOUNDS).map(([title, of]) => over(title, of(otklik.cases))),
    otklik.stalled && "Otklik stopped making progress before every item was settled",
    over("Faults that never struck Otklik", unstruck(otklik)),
    over("Faults that never struck the plain worker", unstruck(plain)),
    plain.duplicates.length === 0 && "The plain worker made no duplicate, so this run does not show that one is caught",
  ].filter(Boolean);
}
