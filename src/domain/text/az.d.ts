declare module "az" {
  interface Parse {
    /** Grammemes are keys: `tag.VERB`, `tag.plur`, `tag["1per"]`. */
    tag: Record<string, unknown>;
    score: number;
    parser: string;
    normalize(): { word: string } | false;
  }
  const Az: { Morph: { (word: string): Parse[]; init(done: (error: Error | null) => void): void } };
  export default Az;
}
