import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
    // Integration tests mostly wait on rate limits, so more of them run than there are cores.
    maxWorkers: 4,
    // Loading the service and its dictionaries anew for every file would take longer than most tests.
    isolate: false,
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/{integration,bulk,browser}/**"] },
      },
      {
        extends: true,
        test: {
          name: "integration",
          include: ["test/integration/**/*.test.ts"],
          globalSetup: "test/support/global-setup.ts",
        },
      },
      // Projects start in the order of their names, and this one takes longest.
      {
        extends: true,
        test: { name: "bulk", include: ["test/bulk/**/*.test.ts"], globalSetup: "test/support/global-setup.ts" },
      },
      { extends: true, test: { name: "browser", include: ["test/browser/**/*.test.ts"] } },
    ],
  },
});
