import { Button, Group, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Learning, LearningQuote } from "../../api/knowledge/learning.ts";
import { Notes, Working } from "../files/parts.tsx";
import { Panel } from "../layout.tsx";
import { api, queries } from "../requests.ts";
import { Loaded, Trouble } from "../states.tsx";
import { language } from "../texts.ts";
import { learning, words } from "./texts.ts";

const RUNNING_MS = 1500;

const roubles = (kopecks: number) => `${(kopecks / 100).toLocaleString(language, { minimumFractionDigits: 2 })}\u00a0₽`;

/** The price first, and the run only after a yes to it. */
function Starting({ shop, reload }: { shop: number; reload(): Promise<unknown> }) {
  const quoting = useMutation({
    mutationFn: () => api.post<LearningQuote>(`/learning/${shop}/quote`),
    onError: reload,
  });
  const starting = useMutation({
    mutationFn: (offer: object) => api.post(`/learning/${shop}/start`, offer),
    onSettled: () => reload().then(quoting.reset),
  });
  const { offer, notes = [] } = quoting.data ?? {};
  function ask(): void {
    starting.reset();
    quoting.mutate();
  }
  return (
    <>
      <Trouble error={quoting.error ?? starting.error} />
      {quoting.isPending && <Text size="sm">{words.learning.counting}</Text>}
      {quoting.data && (
        <div role="status" className="reply">
          <Notes notes={notes} />
        </div>
      )}
      <Group gap="xs">
        {offer && (
          <Button loading={starting.isPending} onClick={() => starting.mutate(offer)}>
            {learning.buttons.start(roubles(offer.price_kopecks))}
          </Button>
        )}
        <Button variant="default" loading={quoting.isPending} onClick={offer ? quoting.reset : ask}>
          {learning.buttons[offer ? "notNow" : "quote"]}
        </Button>
      </Group>
    </>
  );
}

export function LearningPanel({ shop, mayStart }: { shop: number; mayStart: boolean }) {
  const state = useQuery({
    queryKey: ["learning", shop],
    queryFn: () => api.get<Learning>(`/learning/${shop}`),
    refetchInterval: (asked) => asked.state.data?.run?.running === true && RUNNING_MS,
  });
  const { run } = state.data ?? {};
  // A run still changes its proposals, so they are read again only once it has ended.
  const ended = run && !run.running && run.round;
  useEffect(() => {
    if (ended) void queries.invalidateQueries({ queryKey: ["proposals", shop] });
  }, [ended, shop]);
  return (
    <Panel title={words.learning.title} hint={learning.about}>
      <Loaded query={state}>
        {({ notes }) => (
          <>
            <Notes notes={notes} />
            {run?.running ? (
              <Working
                label={words.learning.title}
                share={run.price_rub > 0 ? run.spent_rub / run.price_rub : undefined}
              />
            ) : mayStart ? (
              <Starting shop={shop} reload={state.refetch} />
            ) : (
              <Text size="sm">{learning.ownerStarts}</Text>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
