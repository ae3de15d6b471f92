/** The steps that a background worker runs. At the others, the setup waits for the user. */
export const WORKING_STEPS = ["checking", "surveying", "drafting"] as const;

/** `stuck` and `no_plan` keep the token, which a marketplace shows only once, for another try. */
export type Step = "token" | (typeof WORKING_STEPS)[number] | "stuck" | "no_plan" | "mode" | "backlog";

/** Why a setup has no trial drafts. */
export type NoTrial = "no_reviews" | "unread" | "no_access" | "no_model" | "over_budget" | "limit";

export const SETUP_LIMITS = { shops: 50, trialsPerDay: 10, keptDays: 7 };
