const RELEASE_DATE = /-(\d{4}-\d\d-\d\d|\d{8})$/;

/** Without Yandex's URI and the tags that choose no model. */
const bare = (name: string) =>
  name
    .toLowerCase()
    .replace(/[/:](latest|free|nitro|floor)$/, "")
    .replace(/^gpt:\/\/([^/]+\/)?/, "");

/** OpenRouter lists `claude-sonnet-4.5`, and may answer as `claude-4.5-sonnet`. */
const wordsOf = (name: string) => name.split(/[-/]/).sort().join(" ");

/** A dated release of the model that was asked for is that model. A `-mini` of it is not. */
export function isSameModel(asked: string, answered: string): boolean {
  const given = bare(answered);
  return [given, given.replace(RELEASE_DATE, "")].map(wordsOf).includes(wordsOf(bare(asked)));
}

/** A host is pinned by its slug and answers under its title: `google-vertex` as "Google", `deepinfra/fp8` as "DeepInfra". */
export function isSameHost(slug: string, title: string): boolean {
  const letters = (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, "");
  return letters(slug).startsWith(letters(title));
}
