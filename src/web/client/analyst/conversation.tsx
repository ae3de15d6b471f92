import { Button, Group, Loader, Stack, TextInput } from "@mantine/core";
import { useInfiniteQuery, useMutation, useMutationState } from "@tanstack/react-query";
import { useState } from "react";
import type { Answer } from "../../api/analyst/answer.ts";
import type { Answers } from "../../api/analyst/asks.ts";
import type { Catalogue } from "../../api/analyst/metrics.ts";
import { Panel } from "../layout.tsx";
import type { PersonProps } from "../reports/props.ts";
import { useReport } from "../reports/use-report.ts";
import { api } from "../requests.ts";
import { Loading, submitted, Trouble } from "../states.tsx";
import { AnswerView } from "./answer.tsx";
import { ASKS, Options, reloadAsks } from "./steps.tsx";
import { own } from "./texts.ts";

const ASKING = ["asking"];

/** The newest answer is on top, under the box for the next question. */
export function Conversation({ person }: PersonProps) {
  const [question, setQuestion] = useState("");
  const [newId, setNewId] = useState<number>();
  const asks = useInfiniteQuery({
    queryKey: ASKS,
    queryFn: ({ pageParam: after }) => api.get<Answers>("/analyst/asks", { after }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
  });
  const examples = useReport<Catalogue>("/analyst/metrics").data?.examples ?? [];
  const asking = useMutation({
    mutationKey: ASKING,
    mutationFn: (asked: string) => api.post<Answer>("/analyst/asks", { question: asked }),
    onSuccess: reloadAsks,
    onError: (_, asked) => setQuestion((typed) => typed || asked),
  });
  // Read from the cache, so that a question is still shown as waiting after a visit to another page.
  const [waiting] = useMutationState({
    filters: { mutationKey: ASKING, status: "pending" },
    select: ({ state }) => `${state.variables}`,
  });
  function ask(asked: string) {
    if (waiting !== undefined || asked.trim() === "") return;
    setQuestion("");
    asking.mutate(asked);
  }
  const answers = asks.data?.pages.flatMap(({ items }) => items) ?? [];

  return (
    <>
      <Stack gap={6}>
        <form className="analyst-question" onSubmit={submitted(() => ask(question))}>
          <TextInput
            flex={1}
            maxLength={1000}
            value={question}
            onChange={(event) => setQuestion(event.target.value)}
            aria-label={own.question}
            placeholder={own.hint}
          />
          <Button type="submit" loading={waiting !== undefined}>
            {own.ask}
          </Button>
        </form>
        {answers.length > 0 && <p className="quiet">{own.followUp}</p>}
        {asks.isSuccess && (
          <details open={answers.length === 0 && waiting === undefined}>
            <summary>{own.examples}</summary>
            <Options labels={examples} onPick={(at) => ask(examples[at] ?? "")} />
          </details>
        )}
      </Stack>
      <Trouble error={asking.error} />
      <Trouble error={asks.error} retry={asks.refetch} />
      {waiting !== undefined && (
        <Panel title={waiting}>
          <Group role="status" gap="xs" className="quiet">
            <Loader size="xs" /> {own.thinking}
          </Group>
        </Panel>
      )}
      {asks.isPending && <Loading />}
      {answers.map((answer) => (
        <AnswerView
          key={answer.id}
          person={person}
          answer={answer}
          isNew={answer.id === newId}
          onAnswer={({ id }) => setNewId(id)}
        />
      ))}
      {asks.hasNextPage && (
        <Button variant="subtle" loading={asks.isFetchingNextPage} onClick={() => asks.fetchNextPage()}>
          {own.earlier}
        </Button>
      )}
    </>
  );
}
