/** The methods that a key's roles must allow for sales to be whole. */
export const SALES_PATHS = {
  fbo: "/v3/posting/fbo/list",
  fbs: "/v4/posting/fbs/list",
  returns: "/v1/returns/list",
  rfbsReturns: "/v2/returns/rfbs/list",
  accruals: "/v1/finance/accrual/by-day",
};
