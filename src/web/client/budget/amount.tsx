import { Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { parseRoubles } from "../../../domain/models/budget.ts";
import { Dialog, FormButtons } from "../layout.tsx";
import { api, queries } from "../requests.ts";
import { submitted, Trouble } from "../states.tsx";
import { whole } from "../texts.ts";
import { words } from "./texts.ts";

export const reloadBudget = () => queries.invalidateQueries({ queryKey: ["budget"] });

interface AmountProps {
  title: string;
  question: string;
  /** Where the amount is sent. */
  path: string;
  now: number;
  most: number;
  onClose(): void;
}

/** Asks for a cap or a ceiling, in roubles. */
export function AmountDialog({ title, question, path, now, most, onClose }: AmountProps) {
  const saving = useMutation({
    async mutationFn(typed: string) {
      const roubles = parseRoubles(typed);
      if (roubles === undefined || roubles > most) throw new Error(words.badAmount(`${whole(most)}\u00a0₽`));
      await api.post(path, { roubles });
      await reloadBudget();
    },
    onSuccess: onClose,
  });
  return (
    <Dialog title={title} onClose={onClose}>
      <Text className="prose">{question}</Text>
      <form onSubmit={submitted(({ amount }) => saving.mutate(`${amount}`))}>
        <Stack gap="sm">
          <TextInput
            name="amount"
            label={words.amount}
            defaultValue={now}
            inputMode="decimal"
            autoComplete="off"
            onFocus={(event) => event.target.select()}
            data-autofocus
          />
          <Trouble error={saving.error} />
          <FormButtons label={words.save} busy={saving.isPending} onCancel={onClose} />
        </Stack>
      </form>
    </Dialog>
  );
}
