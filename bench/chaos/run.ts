// Plays one seeded schedule of faults against Otklik and against a plain BullMQ worker, and counts at the marketplace.
import { InvalidArgumentError, program } from "commander";
import { interruptible } from "../support/interruption.ts";
import { contest } from "./contest.ts";
import { enterOtklik } from "./otklik.ts";
import { enterPlain } from "./plain.ts";
import { exitNotes, misses, table } from "./report.ts";
import { FORMS, fewestItems, plan } from "./schedule.ts";

function wholeNumber(text) {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

const options = program
  .name("npm run chaos --")
  .option("--short", "fewer items and faults, for CI")
  .option("--seed <n>", "chooses the items and the order of the faults", wholeNumber, 1)
  .option("--items <n>", `${FORMS.full.items}, or ${FORMS.short.items} with --short`, wholeNumber)
  .option("--verbose", "pass on every process's log")
  .parse()
  .opts();
const form = options.short ? FORMS.short : FORMS.full;
const { seed, items = form.items, verbose } = options;
if (items < fewestItems(form)) program.error(`This form needs at least ${fewestItems(form)} items.`);

function run(who, enter, interruption) {
  const note = (text) => console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${who}  ${text}`);
  const onLine = (name, line) => verbose && note(`${name}  ${line}`);
  return contest(enter, plan(form, seed, items), { interrupted: interruption.signal, note, onLine }).catch((error) =>
    interruption.abort(error),
  );
}

// Side by side, because each spends much of its time waiting for leases and locks to run out.
const [otklik, plain] = await interruptible((interruption) =>
  Promise.all([run("otklik", enterOtklik, interruption), run("plain ", enterPlain, interruption)]),
);
const missed = misses({ otklik, plain }, { items });
console.log(table({ otklik, plain }, { seed, items }));
console.log(["", ...exitNotes({ otklik, plain }), ...missed, missed.length > 0 ? "FAILED" : "Passed"].join("\n"));
process.exitCode = missed.length > 0 ? 1 : 0;
