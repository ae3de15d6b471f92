// What people read of a study of their workspace.

import { query } from "../access/use-case.ts";
import { answersOf, rawOf, studyProgress } from "./answers.ts";
import { recordOf } from "./decisions.ts";
import { resultsOf } from "./results.ts";
import { onStudy } from "./studies.ts";

export const progressOfStudy = query(
  "analyse",
  onStudy(({ db }, _, study) => studyProgress(db, study)),
);

export const recordOfStudy = query(
  "analyse",
  onStudy(({ db }, _, study) => recordOf(db, study)),
);

export const resultsOfStudy = query(
  "analyse",
  onStudy(({ db }, _, study) => resultsOf(db, study)),
);

export const answersOfStudy = query(
  "analyse",
  onStudy(({ db }, _, study) => answersOf(db, study)),
);

/** One run's request and response as they went over the wire. */
export const rawOfStudy = query(
  "analyse",
  onStudy(({ db }, _, study, run: string) => rawOf(db, study, run)),
);
