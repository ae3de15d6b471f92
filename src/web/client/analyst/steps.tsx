// What a person can do next under an answer.

import { Button, Group, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { Answer } from "../../api/analyst/answer.ts";
import type { Settled } from "../../api/analyst/asks.ts";
import { Warnings } from "../reports/parts.tsx";
import { api, queries } from "../requests.ts";
import { Trouble } from "../states.tsx";
import { own } from "./texts.ts";

export const ASKS = ["asks"];
export const reloadAsks = () => queries.invalidateQueries({ queryKey: ASKS });

interface OptionsProps {
  title?: string;
  labels: string[];
  disabled?: boolean;
  /** The place of the one that is being worked on. */
  busyAt?: number;
  onPick(at: number): void;
}

export function Options({ title, labels, disabled, busyAt, onPick }: OptionsProps) {
  return (
    <div>
      {title && <h3>{title}</h3>}
      <Group gap={6} className="analyst-options">
        {labels.map((label, at) => (
          <Button
            key={label}
            variant="default"
            size="sm"
            disabled={disabled}
            loading={at === busyAt}
            onClick={() => onPick(at)}
          >
            {label}
          </Button>
        ))}
      </Group>
    </div>
  );
}

export interface StepProps {
  answer: Answer;
  /** Gets a new answer, or this one as it now stands. */
  onAnswer(answer: Answer): void;
}

export function Choices({ answer: { id, choices }, onAnswer }: StepProps) {
  const settling = useMutation({
    mutationFn: (chosen: { choice: string; option?: string }[]) =>
      api.post<Settled>(`/analyst/asks/${id}/choices`, { chosen }),
    onSuccess: ({ answer }) => onAnswer(answer),
    onSettled: reloadAsks,
  });
  const firsts = choices.map(({ choice, options }) => ({ choice, option: options[0]?.option }));
  return (
    <>
      <Warnings lines={settling.data?.outdated ? [own.outdated] : []} />
      <Trouble error={settling.error} />
      {choices.map(({ choice, title, options }) => (
        <Options
          key={choice}
          title={title}
          labels={options.map(({ label }) => label)}
          disabled={settling.isPending}
          onPick={(at) => settling.mutate([{ choice, option: options[at]?.option }])}
        />
      ))}
      {choices.length > 1 && (
        <Stack gap={6} align="start">
          <p className="quiet">{own.chooseNote}</p>
          <Button loading={settling.isPending} onClick={() => settling.mutate(firsts)}>
            {own.firstOptions}
          </Button>
        </Stack>
      )}
    </>
  );
}

export function Offers({ answer: { id, kind, offers }, onAnswer }: StepProps) {
  const taking = useMutation({
    async mutationFn(offer: number) {
      const answer = await api.post<Answer>(`/analyst/asks/${id}/offers`, { offer });
      await reloadAsks();
      return answer;
    },
    onSuccess: (answer) => onAnswer(answer),
  });
  if (offers.length === 0) return null;
  return (
    <>
      <Options
        title={kind === "answer" || kind === "clarify" ? undefined : own.offers}
        labels={offers}
        disabled={taking.isPending}
        busyAt={taking.isPending ? taking.variables : undefined}
        onPick={(at) => taking.mutate(at)}
      />
      <Trouble error={taking.error} />
    </>
  );
}
