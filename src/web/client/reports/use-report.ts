import { useQuery } from "@tanstack/react-query";
import { api } from "../requests.ts";
import type { PersonProps } from "./props.ts";

export interface ReportProps extends PersonProps {
  filters: Record<string, string>;
}

const FRESH_MS = 30_000;

/** Reports read many rows, so a return to the window does not load a fresh one again. */
export const useReport = <Answer>(path: string, filters?: Record<string, string>) =>
  useQuery({
    queryKey: ["report", path, filters],
    queryFn: () => api.get<Answer>(path, filters),
    staleTime: FRESH_MS,
    refetchOnMount: "always",
  });
