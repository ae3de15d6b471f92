import { useMutation, useQuery } from "@tanstack/react-query";
import { WORKING_STEPS } from "../../../domain/setup/steps.ts";
import type { ShopSetup } from "../../api/shops/setup.ts";
import type { Shop } from "../../api/shops/status.ts";
import { api, queries, reloadPerson } from "../requests.ts";

const POLL_MS = { working: 700, unsettled: 2000, idle: 10_000 };

export const reloadShops = () => Promise.all([queries.invalidateQueries({ queryKey: ["shops"] }), reloadPerson()]);

/** A change that ends once the page shows its result. A refused one reloads too, since the page may be out of date. */
export function useChange<Answer, Given = void>(change: (given: Given) => Promise<Answer>) {
  return useMutation({ mutationFn: (given: Given) => change(given).finally(reloadShops) });
}

/** A new token ends its trouble only at the next poll, which its owner is waiting to see. */
const isUnsettled = ({ troubles, history }: Shop) => troubles.includes("token") || history === "loading";

export function useShops() {
  return useQuery({
    queryKey: ["shops", "list"],
    queryFn: async () => (await api.get<{ items: Shop[] }>("/shops")).items,
    refetchInterval: ({ state }) => (state.data?.some(isUnsettled) ? POLL_MS.unsettled : POLL_MS.idle),
  });
}

export const workingStep = ({ step }: ShopSetup) => WORKING_STEPS.find((working) => working === step);

export function useSetups(enabled = true) {
  return useQuery({
    queryKey: ["shops", "setups"],
    queryFn: async () => (await api.get<{ items: ShopSetup[] }>("/setups")).items,
    refetchInterval: ({ state }) => (state.data?.some(workingStep) ? POLL_MS.working : POLL_MS.idle),
    enabled,
    // A list that was kept from another page would lack a setup that has just begun.
    gcTime: 0,
  });
}
