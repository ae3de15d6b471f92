// Stopping and resuming publishing: in one shop, or with no `shop` in all of the person's.

import { Button, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Pause } from "../../api/shops/pause.ts";
import type { Shop } from "../../api/shops/status.ts";
import { api } from "../requests.ts";
import { Loaded, Trouble } from "../states.tsx";
import { useChange } from "./data.ts";
import { Note } from "./parts.tsx";
import { pauseWords, words } from "./words.ts";

const POLL_MS = 5000;

export function PauseButton({ shop }: { shop?: Shop }) {
  const pause = useChange(() => api.post("/pause", {}, { shop: shop?.id }));
  return (
    <>
      <Trouble error={pause.error} />
      <Button variant="default" loading={pause.isPending} onClick={() => pause.mutate()}>
        {shop ? words.pause.one : words.pause.all}
      </Button>
    </>
  );
}

export function Paused({ shop }: { shop?: Shop }) {
  const params = { shop: shop?.id };
  const pause = useQuery({
    queryKey: ["shops", "pause", params],
    queryFn: () => api.get<Pause>("/pause", params),
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  const resume = useChange((recall: boolean) => api.post("/resume", { recall, seen: pause.data?.seen }, params));
  const detail = shop ? shop.paused_by : pause.data?.shops.join(", ");
  return (
    <Note>
      <b>{[words.pause.title, detail].filter(Boolean).join(" · ")}</b>
      <Loaded query={pause}>
        {({ may_resume, ready, shops }) => (
          <>
            <p>{`${words.pause.about} ${may_resume ? pauseWords.ready(ready) : pauseWords.notYours}`}</p>
            {may_resume && (
              <Group gap="xs">
                <Button disabled={resume.isPending} onClick={() => resume.mutate(false)}>
                  {shops.length > 1 ? words.pause.resumeAll : words.pause.resume}
                </Button>
                {ready > 0 && (
                  <Button variant="default" disabled={resume.isPending} onClick={() => resume.mutate(true)}>
                    {words.pause.recall}
                  </Button>
                )}
              </Group>
            )}
          </>
        )}
      </Loaded>
      <Trouble error={resume.error} />
    </Note>
  );
}
