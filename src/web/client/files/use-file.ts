import { useMutation, useQuery } from "@tanstack/react-query";
import type { FileList } from "../../api/files/upload.ts";
import { api, queries } from "../requests.ts";

const queryKey = ["file"];
const WORKING_MS = 1000;
/** The person may also decide on it in the bot. */
const WAITING_MS = 15_000;

export const isWorking = (state?: string) => state === "reading" || state === "drafting" || state === "importing";

export const reloadFile = () => queries.invalidateQueries({ queryKey });

export function useFile() {
  return useQuery({
    queryKey,
    queryFn: () => api.get<FileList>("/files"),
    refetchInterval({ state: { data } }) {
      const state = data?.items[0]?.state;
      return isWorking(state) ? WORKING_MS : state === "ready" && WAITING_MS;
    },
  });
}

/** Runs a request that changes the file, and then shows the file as it is, whether or not that was refused. */
export const useFileStep = () =>
  useMutation({ mutationFn: (request: () => Promise<unknown>) => request(), onSettled: reloadFile });
