/** The folders each folder may import, besides itself. */
const layers = {
  domain: [],
  db: ["domain"],
  marketplaces: ["domain"],
  models: ["domain"],
  tables: ["domain"],
  documents: ["domain"],
  app: ["domain", "db", "marketplaces", "models", "tables", "documents", "world"],
  wording: ["domain", "tables", "documents", "app"],
  bot: ["app", "wording", "domain", "tables", "documents", "db"],
  cli: ["service", "app", "wording", "domain", "tables", "documents", "models", "world", "db"],
  web: ["app", "wording", "domain"],
  jobs: ["app", "domain"],
  sandbox: ["domain"],
};

/** The areas of `src/app`, lowest first. Each imports only those before it, and the files beside them. */
const areas = [
  ...["notices", "access", "models", "shops", "knowledge", "inbox", "replies", "chats", "claims", "cases"],
  ...["studies", "analytics", "uploads", "evaluations", "onboarding", "operations", "mail"],
];

const onlyIn = (folder, packages) => ({
  name: `${packages}-only-in-${folder}`,
  severity: "error",
  from: { path: "^src/", pathNot: `^src/${folder}/` },
  to: { path: `^node_modules/(${packages})/` },
});

module.exports = {
  forbidden: [
    ...Object.entries(layers).map(([folder, allowed]) => ({
      name: `${folder}-imports`,
      severity: "error",
      from: { path: `^src/${folder}/` },
      to: { path: "^src/", pathNot: `^src/(${[folder, ...allowed].join("|")})/` },
    })),
    ...areas.map((area, place) => ({
      name: `app-${area}-imports`,
      severity: "error",
      from: { path: `^src/app/${area}/` },
      to: { path: "^src/app/[^/]+/", pathNot: `^src/app/(${areas.slice(0, place + 1).join("|")})/` },
    })),
    {
      name: "app-has-only-listed-areas",
      severity: "error",
      from: { path: "^src/app/", pathNot: `^src/app/(${areas.join("|")})/` },
      to: { path: "^src/app/[^/]+/" },
    },
    {
      name: "wording-takes-only-types-from-app",
      severity: "error",
      from: { path: "^src/wording/" },
      to: { path: "^src/app/", dependencyTypesNot: ["type-only"] },
    },
    {
      name: "bot-queries-only-in-its-store",
      severity: "error",
      from: { path: "^src/bot/", pathNot: "^src/bot/store/" },
      to: { path: "^src/db/" },
    },
    {
      name: "cli-has-no-store",
      severity: "error",
      from: { path: "^src/cli/" },
      to: {
        path: "^src/db/|^node_modules/(drizzle-orm|postgres)/",
        pathNot: "^src/db/(failures|whole-file|backup/|embedded/)",
        dependencyTypesNot: ["type-only"],
      },
    },
    {
      name: "front-ends-keep-their-handle-closed",
      severity: "error",
      from: { path: "^src/", pathNot: "^src/(app/access/(use-case|sign-in|web-auth)\\.ts$|bot/store/)" },
      to: { path: "^src/app/unwrap\\.ts$" },
    },
    {
      name: "telegram-tables-only-in-bot",
      severity: "error",
      from: { path: "^src/(app|db/queries)/" },
      to: { path: "^src/db/schema/telegram\\.ts$" },
    },
    { name: "service-apart-from-cli", severity: "error", from: { path: "^src/service/" }, to: { path: "^src/cli/" } },
    {
      name: "domain-is-pure",
      severity: "error",
      from: { path: "^src/domain/" },
      to: {
        pathNot:
          "^src/domain/|^node_modules/(zod|az|linkify-it|tldts|mdast-util-[a-z-]+|micromark-extension-gfm-table|@types/mdast|es-toolkit|lru-cache|d3-random|simple-statistics)/",
      },
    },
    {
      name: "scorer-apart-from-gates",
      severity: "error",
      from: { path: "^src/domain/evals/mark-cases\\.ts$" },
      to: { path: "^src/domain/(gates|triage)/", reachable: true },
    },
    {
      name: "sandbox-only-in-demo",
      severity: "error",
      from: { path: "^src/", pathNot: "^src/(sandbox/|service/demo(-knowledge)?\\.ts$)" },
      to: { path: "^src/sandbox/" },
    },
    {
      name: "world-shares-only-types",
      severity: "error",
      from: { path: "^src/world/" },
      to: { path: "^src/", pathNot: "^src/world/", dependencyTypesNot: ["type-only"] },
    },
    {
      name: "world-only-in-evaluations-and-cli",
      severity: "error",
      from: { path: "^src/", pathNot: "^src/(world/|app/evaluations/|cli/|service/demo-sales\\.ts$)" },
      to: { path: "^src/world/" },
    },
    {
      name: "needs-only-what-is-installed",
      severity: "error",
      from: { path: "^src/" },
      to: { dependencyTypes: ["npm-dev", "npm-no-pkg"], dependencyTypesNot: ["type-only"] },
    },
    {
      name: "pages-take-only-types-from-the-server",
      severity: "error",
      from: { path: "^src/web/client/" },
      to: { path: "^src/(app/|web/(?!client/))", dependencyTypesNot: ["type-only"] },
    },
    onlyIn("bot", "grammy|@grammyjs"),
    onlyIn("service", "nodemailer"),
    onlyIn("jobs", "bullmq"),
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    { name: "resolvable", severity: "error", from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
