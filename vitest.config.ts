import { defineConfig } from "vitest/config";

const globalSetup = "test/support/global-setup.ts";
/** The integration suites that `npm test` leaves out, to stay near five minutes. */
const long = [
  "test/integration/{api,api-*,sign-in}.test.ts",
  "test/integration/{case,chat,claim}*.test.ts",
  "test/integration/knowledge-drafts.test.ts",
  "test/integration/{brand-voice,recommended-cards}.test.ts",
  "test/integration/{history,history-files,history-pace}.test.ts",
  "test/integration/learning.test.ts",
  "test/integration/knowledge.test.ts",
  "test/integration/{feed-clocks,retired-methods,unreadable-items,unreadable-sales}.test.ts",
  "test/integration/{facts,machine,marketplaces,power-cut,product-cards,restore}.test.ts",
  "test/integration/{old-messages,update-crash,release-upgrade,operating,file-routes,sales-coverage}.test.ts",
  "test/integration/{files,onboarding,people,queue,reports,voice,withdrawn,withdrawn-histories}.test.ts",
  "test/integration/{analyst,evaluations,sales-cases,sales-import,sales-sync,studies,study-collection,switchboard}.test.ts",
  "test/integration/search.test.ts",
  "test/integration/rollups.test.ts",
];

export default defineConfig({
  test: {
    // Only a failure waits these out, so they allow for two cores that CI keeps full.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
    // Integration tests mostly wait, so more of them run than there are cores.
    maxWorkers: 6,
    // Loading the service and its dictionaries anew for every file would take longer than most tests.
    isolate: false,
    // Projects start in the order of their names, which puts the slow ones first.
    projects: [
      { extends: true, test: { name: "bulk", include: ["test/bulk/**/*.test.ts"], globalSetup } },
      { extends: true, test: { name: "extended", include: long, globalSetup } },
      {
        extends: true,
        test: { name: "integration", include: ["test/integration/**/*.test.ts"], exclude: long, globalSetup },
      },
      {
        extends: true,
        test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/{integration,bulk,browser,install}/**"] },
      },
      {
        extends: true,
        test: {
          name: "browser",
          include: ["test/browser/**/*.test.ts"],
          globalSetup,
          // A browser keeps a core busy. The command line's `--maxWorkers` does not reach a project.
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
          // One test walks through dozens of screens. Each step has its own, shorter limit.
          testTimeout: 420_000,
        },
      },
      { extends: true, test: { name: "install", include: ["test/install/**/*.test.ts"], testTimeout: 720_000 } },
    ],
  },
});
