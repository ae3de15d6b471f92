interface Span {
  brand: string | null;
  candidates: readonly string[];
}

/** The places in an answer that name this brand, or may. */
export function spansOf<Found extends Span>(
  { reading }: { reading?: { spans: Found[] } | null },
  brand: string,
): Found[] {
  return reading?.spans.filter((span) => (span.brand ? span.brand === brand : span.candidates.includes(brand))) ?? [];
}
