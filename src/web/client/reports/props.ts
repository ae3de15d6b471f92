import type { Person } from "../../api/account.ts";

export interface PersonProps {
  person: Person;
}
