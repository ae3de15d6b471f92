import { useSearchParams } from "wouter";

/** The filters and the open entry, which are kept in the URL. */
export function useAddress() {
  const [params, setParams] = useSearchParams();

  /** An empty value drops its parameter. */
  function changed(changes: Record<string, string | number>) {
    const all = Object.entries({ ...Object.fromEntries(params), ...changes });
    return new URLSearchParams(all.flatMap(([name, value]) => (value === "" ? [] : [[name, `${value}`]])));
  }
  return {
    get: (name: string) => params.get(name) ?? "",
    set: (changes: Record<string, string | number>) => setParams(changed(changes)),
    hrefOf: (changes: Record<string, string | number>) => `/knowledge?${changed(changes)}`,
  };
}
