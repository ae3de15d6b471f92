import { people as enPeople } from "../../../wording/en/people.ts";
import { webPeople as en } from "../../../wording/en/web-people.ts";
import { people as ruPeople } from "../../../wording/ru/people.ts";
import { webPeople as ru } from "../../../wording/ru/web-people.ts";
import { inLanguage } from "../texts.ts";

export const words = inLanguage({ ...ruPeople, ...ru }, { ...enPeople, ...en });

export const ROLE_CHOICES = (["manager", "analyst", "owner"] as const).map((value) => ({
  value,
  label: words.people.roles[value],
}));
