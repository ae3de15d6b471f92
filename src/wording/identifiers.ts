/** The wording of an identifier. One that a person or a model has made up has none, and only loses its underscores. */
export const worded = (names: Record<string, string>, identifier: string) =>
  (Object.hasOwn(names, identifier) && names[identifier]) || identifier.replaceAll("_", " ");
