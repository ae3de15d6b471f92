import { type Rule, yieldingTo } from "../rule.ts";
import { ACTION_RULES } from "./actions.ts";
import { ANSWER_RULES } from "./answers.ts";
import { CLAIM_RULES } from "./claims.ts";
import { CONDESCENSION_RULES } from "./condescension.ts";
import { CONTACT_RULES } from "./contacts.ts";
import { DATA_REQUEST_RULES } from "./data-requests.ts";
import { DELIVERY_RULES } from "./delivery.ts";
import { EXACT_RULES } from "./exact.ts";
import { FORMAT_RULES } from "./format.ts";
import { MONEY_RULES } from "./money.ts";
import { OFF_SCRIPT_RULES } from "./off-script.ts";
import { RATING_RULES } from "./rating.ts";
import { REFERRAL_RULES } from "./referrals.ts";
import { REMARK_RULES } from "./remarks.ts";
import { RUDENESS_RULES } from "./rudeness.ts";

const PARTICULAR_RULES: readonly Rule[] = [
  ...RUDENESS_RULES,
  ...CONDESCENSION_RULES,
  ...MONEY_RULES,
  ...CONTACT_RULES,
  ...DATA_REQUEST_RULES,
  ...RATING_RULES,
  ...DELIVERY_RULES,
  ...ACTION_RULES,
  ...REMARK_RULES,
  ...EXACT_RULES,
  ...CLAIM_RULES,
  ...ANSWER_RULES,
  ...REFERRAL_RULES,
];

/** In the order that findings are shown: the more particular a kind, the earlier. */
export const RULES: readonly Rule[] = [
  ...PARTICULAR_RULES,
  ...OFF_SCRIPT_RULES.map((rule) => yieldingTo(PARTICULAR_RULES, rule)),
  ...FORMAT_RULES,
];
