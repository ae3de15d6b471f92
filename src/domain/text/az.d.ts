declare module "az" {
  interface Parse {
    /** Grammemes are keys: `tag.VERB`, `tag.plur`, `tag["1per"]`. */
    tag: Record<string, unknown>;
    score: number;
    parser: string;
    normalize(): { word: string } | false;
  }
  interface Morph {
    (word: string, options?: { stutter: number }): Parse[];
    init(done: (error: Error | null) => void): void;
  }
  const Az: { Morph: Morph };
  export default Az;
}
