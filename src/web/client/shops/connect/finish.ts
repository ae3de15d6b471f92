import { useLocation } from "wouter";
import type { ShopSetup } from "../../../api/shops/setup.ts";
import { api, queries } from "../../requests.ts";
import { useChange } from "../data.ts";

/** Ends a setup and opens its shop. The shops are read first, so that the page finds the new one among them. */
export function useFinish(setup: ShopSetup, how: "finish" | "files-only") {
  const [, navigate] = useLocation();
  return useChange(async (body: object) => {
    const { shop_id } = await api.post<{ shop_id: number }>(`/setups/${setup.id}/${how}`, body);
    await queries.refetchQueries({ queryKey: ["shops", "list"] });
    navigate(`/shops/${shop_id}/ready`, { replace: true });
  });
}
