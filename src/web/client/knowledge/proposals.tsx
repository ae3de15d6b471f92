import { Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Decision, Proposal, ProposalList, Source } from "../../api/knowledge/proposals.ts";
import { Notes } from "../files/parts.tsx";
import { api, queries, Refused } from "../requests.ts";
import { Empty, Loaded, submitted, Trouble } from "../states.tsx";
import { t, timeOf, whole } from "../texts.ts";
import { useAddress } from "./address.ts";
import { knowledge, learning, words } from "./texts.ts";

function Sources({ sources }: { sources: Source[] }) {
  return (
    <ul className="entry-quotes">
      {sources.map(({ id, written_at, buyer, reply }) => (
        <li key={id} className="prose">
          <div className="quiet">{[timeOf(written_at), buyer].filter(Boolean).join(" · ")}</div>
          {reply}
        </li>
      ))}
    </ul>
  );
}

/** The button that had the focus is gone. */
const takeFocus = (box: HTMLElement | null) => box?.focus({ preventScroll: true });

function Outcome({ decision: { proposal, entries, notes } }: { decision: Decision }) {
  const address = useAddress();
  const [first] = entries;
  return (
    <Group role="status" gap="xs" fw={600} tabIndex={-1} ref={takeFocus}>
      {proposal.state === "declined" ? learning.declined : <Notes notes={notes} />}
      {first && (
        <Button variant="subtle" size="compact-sm" onClick={() => address.set({ entry: first })}>
          {knowledge.conflicts.open(first)}
        </Button>
      )}
    </Group>
  );
}

/** A decided proposal keeps its place, so that a second click can't land on the next one. */
function ProposalCard({ listed, onDecided }: { listed: Proposal; onDecided(): void }) {
  const [last, setLast] = useState<Decision>();
  const [isRewording, setIsRewording] = useState(false);
  const proposal = last && last.proposal.version > listed.version ? last.proposal : listed;
  const { id, version, kind, about, question, text, frequency, sources, outdated } = proposal;
  const deciding = useMutation({
    mutationFn: ({ act, ...body }: { act: string; text?: string }) =>
      api.post<Decision>(`/proposals/${id}/${act}`, { version, ...body }),
    onSuccess(decision) {
      setLast(decision);
      setIsRewording(false);
      if (decision.proposal.state !== "waiting") onDecided();
    },
    onError: (error) =>
      error instanceof Refused && error.status === 409 && queries.invalidateQueries({ queryKey: ["proposals"] }),
  });
  const button = (label: string, onClick: () => void, variant = "default") => (
    <Button variant={variant} disabled={deciding.isPending} onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <Stack component="article" className="panel" gap="xs">
      <div className="prose">
        <h3 className="proposal-title">{`${t.kinds[kind]} · ${about}`}</h3>
        <p className="quiet">{frequency}</p>
      </div>
      <div className="reply prose">
        {question && <p className="quiet">{question}</p>}
        {text}
      </div>
      {kind === "action" && <p className="caution">{learning.aboutAction}</p>}
      {outdated && (
        <>
          <p className="caution">{words.learning.outdated}</p>
          <Sources sources={[outdated]} />
        </>
      )}
      {sources.length > 0 && (
        <details>
          <summary>{words.learning.sources(sources.length)}</summary>
          <Sources sources={sources} />
        </details>
      )}
      <Trouble error={deciding.error} />
      {last && proposal.state !== "waiting" ? (
        <Outcome decision={last} />
      ) : isRewording ? (
        <form onSubmit={submitted((fields) => deciding.mutate({ act: "reword", text: `${fields.text}` }))}>
          <Textarea
            {...{ name: "text", label: learning.wordingHint, description: words.learning.stillWaits }}
            {...{ defaultValue: text, rows: 3, maxLength: 10_000, autoFocus: true }}
          />
          <Group gap="xs" mt="xs">
            <Button type="submit" loading={deciding.isPending}>
              {words.learning.saveWording}
            </Button>
            {button(t.frame.cancel, () => setIsRewording(false))}
          </Group>
        </form>
      ) : (
        <Group gap="xs">
          {button(words.learning.accept, () => deciding.mutate({ act: "accept" }), "filled")}
          {button(words.learning.reword, () => setIsRewording(true))}
          {button(learning.buttons.decline, () => deciding.mutate({ act: "decline" }))}
        </Group>
      )}
    </Stack>
  );
}

export function Proposals({ shop }: { shop: number }) {
  const [decided, setDecided] = useState<number[]>([]);
  const found = useInfiniteQuery({
    queryKey: ["proposals", shop],
    queryFn: ({ pageParam: after }) => api.get<ProposalList>("/proposals", { shop, after }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  return (
    <Loaded query={found}>
      {({ pages }) => {
        const items = pages.flatMap((page) => page.items);
        if (items.length === 0) return <Empty title={words.learning.none} hint={words.learning.noneHint} />;
        const waiting = (pages[0]?.total ?? 0) - items.filter(({ id }) => decided.includes(id)).length;
        return (
          <Stack gap="sm">
            <Text component="h2" fw={600}>
              {words.list.doubted(whole(waiting))}
            </Text>
            {items.map((one) => (
              <ProposalCard key={one.id} listed={one} onDecided={() => setDecided((ids) => [...ids, one.id])} />
            ))}
            {found.hasNextPage && (
              <Button variant="default" loading={found.isFetchingNextPage} onClick={() => found.fetchNextPage()}>
                {t.frame.more}
              </Button>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}
