// Deciding a claim moves money, so nothing here has a shortcut, and nothing is chosen beforehand.

import { Button, Group, NativeSelect, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import { type ClaimAction, type Decision, type DecisionFault, fitDecision } from "../../../domain/claims/claim.ts";
import { priceText } from "../../../wording/cases.ts";
import type { Item } from "../../api/item.ts";
import { Choices } from "../choices.tsx";
import { keepTyped, typedFor } from "../item/editor.tsx";
import { type ItemProps, Snoozes } from "../item/parts.tsx";
import { submitted } from "../states.tsx";
import { t } from "../texts.ts";
import { Confirmation } from "./confirmation.tsx";
import { hundredths, shared, words } from "./texts.ts";

const { claim: texts } = words;

function asAction({ id, effect, name, comment, reasons, amount }: Item["actions"][number]): ClaimAction {
  return {
    ...{ id, effect, name, comment: comment ?? undefined },
    reasons: reasons.map((reason) => ({ id: reason.id, name: reason.label })),
    amount: amount ? { min: hundredths(amount.min), max: hundredths(amount.max) } : undefined,
  };
}

/** NaN for anything but a plain sum, which no bounds then admit. */
function amountIn(typed: string): number {
  const plain = typed.replace(/\s/g, "").replace(",", ".");
  return /^\d+(\.\d{1,2})?$/.test(plain) ? hundredths(Number(plain)) : Number.NaN;
}

interface CommentProps {
  rule: NonNullable<ClaimAction["comment"]>;
  suggested: string | null;
  value: string;
  error?: string;
  onChange(value: string): void;
}

function Comment({ rule: { required, min, max }, suggested, value, error, onChange }: CommentProps) {
  return (
    <>
      <Textarea
        {...{ label: texts.comment, value, autosize: true, minRows: 3, size: "md" }}
        error={error && (value.trim() === "" ? texts.needsComment : error)}
        description={[!required && texts.optional, texts.length(min, max)].filter(Boolean).join(". ")}
        onChange={({ target }) => onChange(target.value)}
      />
      {suggested && !value.includes(suggested) && (
        <Stack className="by-model" gap={6} align="start">
          <span className="quiet">{texts.suggested}</span>
          <p className="prose">{suggested}</p>
          <Button variant="default" size="xs" onClick={() => onChange(`${value} ${suggested}`.trim())}>
            {texts.useSuggested}
          </Button>
        </Stack>
      )}
    </>
  );
}

/** Give it the revision as its key, so that a choice does not outlast the terms that it was made on. */
export function ClaimDecision({ item, onDecide }: ItemProps) {
  const [given, setGiven] = useState({ action: "", reason: "", amount: "", comment: typedFor(item) ?? "" });
  const [checked, setChecked] = useState<Decision | DecisionFault>();
  const [snoozing, setSnoozing] = useState(false);
  const actions = item.actions.map(asAction);
  const action = actions.find(({ id }) => id === given.action);
  const errorIn = (part: DecisionFault) => (checked === part ? texts.faults[part] : undefined);
  const money = (amount: number) => priceText(shared, { amount, currency: item.price?.currency ?? "RUB" });

  function change(part: Partial<typeof given>): void {
    setGiven({ ...given, ...part });
    setChecked(undefined);
    if (part.comment !== undefined) keepTyped(item, part.comment);
  }
  // Only the fields that are in view count.
  const review = () =>
    setChecked(
      fitDecision(actions, {
        action: given.action,
        comment: action?.comment ? given.comment.trim() : "",
        reason: given.reason || undefined,
        amount: action?.amount && amountIn(given.amount),
      }),
    );

  return (
    <Stack gap="sm">
      <form onSubmit={submitted(review)}>
        <Stack gap="sm">
          {actions.length > 0 ? (
            <section className="claim-actions">
              <h3>{texts.decision}</h3>
              <Choices
                label={texts.decision}
                options={item.actions.map(({ id, label }) => ({ value: id, title: label }))}
                value={given.action}
                onChange={(chosen) => change({ action: chosen, reason: "" })}
              />
            </section>
          ) : (
            !item.cabinet_only && <Text size="sm">{texts.noActions}</Text>
          )}
          {action && action.reasons.length > 1 && (
            <NativeSelect
              {...{ label: texts.refusalReason, value: given.reason, error: errorIn("reason"), size: "md" }}
              data={[
                { value: "", label: texts.choose },
                ...action.reasons.map(({ id, name }) => ({ value: id, label: name })),
              ]}
              onChange={({ target }) => change({ reason: target.value })}
            />
          )}
          {action?.amount && (
            <TextInput
              {...{ label: texts.amount, value: given.amount, error: errorIn("amount"), size: "md", maw: 280 }}
              description={shared.cases.between(money(action.amount.min), money(action.amount.max))}
              inputMode="decimal"
              autoComplete="off"
              onChange={({ target }) => change({ amount: target.value })}
            />
          )}
          {action?.comment && (
            <Comment
              {...{ rule: action.comment, suggested: item.draft, value: given.comment, error: errorIn("comment") }}
              onChange={(comment) => change({ comment })}
            />
          )}
          <Group gap="xs">
            {actions.length > 0 && (
              <Button type="submit" disabled={!action}>
                {texts.review}
              </Button>
            )}
            <Button variant="default" onClick={() => setSnoozing(!snoozing)}>
              {t.item.later}
            </Button>
            <Button variant="default" onClick={() => onDecide(item, "skip")}>
              {texts.leave}
            </Button>
          </Group>
        </Stack>
      </form>
      {snoozing && <Snoozes item={item} onDecide={onDecide} />}
      {action && typeof checked === "object" && (
        <Confirmation
          {...{ item, action, decision: checked }}
          onCancel={() => setChecked(undefined)}
          onConfirm={() => {
            setChecked(undefined);
            onDecide(item, "decide", { ...checked, amount: checked.amount && checked.amount / 100 });
          }}
        />
      )}
    </Stack>
  );
}
