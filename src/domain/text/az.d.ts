declare module "az" {
  interface Parse {
    /** Grammemes are keys: `tag.VERB`, `tag.plur`, `tag["1per"]`. */
    tag: Record<string, unknown>;
    score: number;
    parser: string;
    /** How many forms its word has. A guess from the ending may have none. */
    formCnt?: number;
    inflect(form: number): { word: string } | false;
    normalize(): { word?: string } | false;
  }
  interface Morph {
    (word: string, options?: { stutter: number }): Parse[];
    init(done: (error: Error | null) => void): void;
  }
  const Az: { Morph: Morph };
  export default Az;
}
