import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { Catalogue } from "../../api/models/catalogue.ts";
import type { Evaluations } from "../../api/models/evaluations.ts";
import type { ModelTask } from "../../api/models/task.ts";
import { api, queries } from "../requests.ts";

const HEALTH_MS = 30_000;
export const PROGRESS_MS = 1500;

export const reloadModels = () => queries.invalidateQueries({ queryKey: ["models"] });

export const useTasks = () =>
  useQuery({
    queryKey: ["models", "tasks"],
    queryFn: async () => (await api.get<{ items: ModelTask[] }>("/models/tasks")).items,
    refetchInterval: HEALTH_MS,
  });

export const useCatalogue = () =>
  useQuery({ queryKey: ["models", "catalogue"], queryFn: () => api.get<Catalogue>("/models/catalogue") });

export function useEvaluations() {
  const query = useInfiniteQuery({
    queryKey: ["models", "evaluations"],
    queryFn: ({ pageParam: after }) => api.get<Evaluations>("/evaluations", { after }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
    refetchInterval: ({ state }) =>
      state.data?.pages.some(({ items }) => items.some((one) => one.state === "running")) ? PROGRESS_MS : false,
  });
  return { query, items: query.data?.pages.flatMap(({ items }) => items) ?? [] };
}

/** Models are chosen in the address, so that one page can propose them to another. */
export function withModels(path: string, ids: readonly string[], others: Record<string, string> = {}): string {
  const params = new URLSearchParams([...ids.map((id) => ["model", id]), ...Object.entries(others)]);
  return params.size > 0 ? `${path}?${params}` : path;
}

export const taskPath = (task: string) => `/models/tasks/${task}`;
export const NEW_EVALUATION = "/models/evaluations/new";
