export const PASSWORD_LENGTH = { min: 10, max: 200 };

/** Ends the address of a person who has set no password. No mail can reach it. */
export const UNSET_EMAIL = "@people.invalid";
