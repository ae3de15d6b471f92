// Reading and changing a shop's voice and modes, and telling what else a change did.

import { CloseButton } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useEffect, useState } from "react";
import type { VoiceChange } from "../../../api/shops/changed.ts";
import type { Shop } from "../../../api/shops/status.ts";
import { api } from "../../requests.ts";
import { t } from "../../texts.ts";
import { useChange } from "../data.ts";
import { voiceTexts, voiceWords, words } from "../words.ts";

const SAVED_MS = 3000;

const Tell = createContext((_: VoiceChange) => {});

function effectsOf({ voided, recalled, redrafted, released }: VoiceChange): string[] {
  return [
    voided ? voiceWords.template.voided : "",
    recalled > 0 ? voiceTexts.recalled(recalled) : "",
    redrafted > 0 ? voiceTexts.redrafted(redrafted) : "",
    released > 0 ? voiceTexts.released(released) : "",
  ].filter(Boolean);
}

/** A plain "saved" goes away by itself. A change that touched replies stays until it is closed. */
export function Outcomes({ children }: { children: ReactNode }) {
  const [change, setChange] = useState<VoiceChange>();
  useEffect(() => {
    if (!change || effectsOf(change).length > 0) return;
    const timer = setTimeout(() => setChange(undefined), SAVED_MS);
    return () => clearTimeout(timer);
  }, [change]);
  return (
    <Tell value={setChange}>
      {children}
      <div role="status">
        {change && (
          <div className="outcome shop-outcome">
            {[words.settings.saved, ...effectsOf(change)].join(" ")}
            <CloseButton aria-label={t.frame.close} onClick={() => setChange(undefined)} />
          </div>
        )}
      </div>
    </Tell>
  );
}

export function useShopPart<Part>(shop: Shop, path: string, params?: { q: string }) {
  return useQuery({
    queryKey: ["shops", shop.id, path, params],
    queryFn: () => api.get<Part>(`/shops/${shop.id}/${path}`, params),
  });
}

/** Posts a change to a path under the shop. */
export function useSave<Body extends object>(shop: Shop, path: string) {
  const tell = use(Tell);
  return useChange(async (body: Body) => tell(await api.post<VoiceChange>(`/shops/${shop.id}/${path}`, body)));
}
