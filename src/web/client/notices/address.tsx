import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { MAIL_CODE } from "../../../domain/mail.ts";
import { Confirmed } from "../layout.tsx";
import { api } from "../requests.ts";
import { submitted, Trouble } from "../states.tsx";
import { language, t } from "../texts.ts";
import { reloadSettings, save, words } from "./shared.tsx";

const { mail: texts } = words;

const sendCode = (address: string) => save("mail/code", { address, language });

/** `onCancel` is for a person who has an address already. */
function AddressForm({ onCancel }: { onCancel?(): void }) {
  const send = useMutation({ mutationFn: sendCode, onSuccess: () => onCancel?.() });
  return (
    <form onSubmit={submitted(({ address }) => send.mutate(`${address}`))}>
      <Stack gap="xs">
        <Group gap="xs" align="end">
          <TextInput
            name="address"
            type="email"
            label={onCancel ? texts.newAddress : texts.address}
            autoComplete="email"
            autoFocus={Boolean(onCancel)}
            maxLength={254}
            required
            withAsterisk={false}
            flex="1 1 240px"
          />
          <Button type="submit" loading={send.isPending}>
            {texts.getCode}
          </Button>
          {onCancel && (
            <Button variant="default" onClick={onCancel}>
              {t.frame.cancel}
            </Button>
          )}
        </Group>
        <Trouble error={send.error} />
      </Stack>
    </form>
  );
}

function CodeForm({ address }: { address: string }) {
  const confirm = useMutation({ mutationFn: (fields: object) => save("mail/confirm", fields) });
  const again = useMutation({ mutationFn: () => sendCode(address), onMutate: confirm.reset });
  const cancel = useMutation({ mutationFn: () => api.delete("/notices/mail/code"), onSuccess: reloadSettings });
  return (
    <form onSubmit={submitted(confirm.mutate)}>
      <Stack gap="xs">
        <Text size="sm" role="status" className="prose">
          {texts.codeSent(address, MAIL_CODE.minutes)} {again.isSuccess && texts.sentAgain}
        </Text>
        <Group gap="xs" align="end">
          <TextInput
            name="code"
            label={texts.code}
            inputMode="numeric"
            autoComplete="one-time-code"
            autoFocus
            pattern={`\\d{${MAIL_CODE.digits}}`}
            required
            withAsterisk={false}
            w={165}
          />
          <Button type="submit" loading={confirm.isPending}>
            {texts.confirm}
          </Button>
          <Button variant="default" loading={again.isPending} onClick={() => again.mutate()}>
            {texts.again}
          </Button>
          <Button variant="default" onClick={() => cancel.mutate()}>
            {t.frame.cancel}
          </Button>
        </Group>
        <Trouble error={confirm.error ?? again.error ?? cancel.error} />
      </Stack>
    </form>
  );
}

/** The confirmed address, and the two steps to a first or another one. */
export function Address({ confirmed, unconfirmed }: { confirmed?: string; unconfirmed: string | null }) {
  const [isChanging, setChanging] = useState(false);
  const remove = () => api.delete("/notices/mail").then(reloadSettings);
  return (
    <>
      {confirmed && (
        <Group justify="space-between" gap="xs">
          <Text fw={600} className="prose">
            {confirmed}
          </Text>
          {!isChanging && !unconfirmed && (
            <Group gap="xs">
              <Button variant="default" size="xs" onClick={() => setChanging(true)}>
                {texts.change}
              </Button>
              <Confirmed size="xs" label={texts.remove} question={texts.removeQuestion(confirmed)} act={remove} />
            </Group>
          )}
        </Group>
      )}
      {unconfirmed && <CodeForm address={unconfirmed} />}
      {!unconfirmed && !confirmed && <AddressForm />}
      {isChanging && <AddressForm onCancel={() => setChanging(false)} />}
    </>
  );
}
