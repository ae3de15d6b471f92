import { Button, Stack, Text, TextInput, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { LONGEST_NAME } from "../../domain/people.ts";
import { PASSWORD_LENGTH } from "../../domain/sign-in.ts";
import { auth } from "./requests.ts";
import { submitted, Trouble } from "./states.tsx";
import { t } from "./texts.ts";

const NEEDED = { required: true, withAsterisk: false };

export function JoinPage() {
  const join = useMutation({
    mutationFn: (fields: object) => auth.post("/sign-in/invitation", { ...fields, code: location.hash.slice(1) }),
    onSuccess: () => location.replace("/"),
  });
  return (
    <main className="sign-in">
      <form onSubmit={submitted(join.mutate)}>
        <Stack>
          <Title size="h2">{t.join.title}</Title>
          <Text>{t.join.about}</Text>
          <TextInput
            name="name"
            label={t.account.name}
            autoComplete="name"
            maxLength={LONGEST_NAME}
            autoFocus
            {...NEEDED}
          />
          <TextInput name="email" type="email" label={t.signIn.email} autoComplete="username" {...NEEDED} />
          <TextInput
            name="password"
            type="password"
            label={t.join.password(PASSWORD_LENGTH.min)}
            autoComplete="new-password"
            minLength={PASSWORD_LENGTH.min}
            maxLength={PASSWORD_LENGTH.max}
            {...NEEDED}
          />
          <Trouble error={join.error} />
          <Button type="submit" loading={join.isPending || join.isSuccess}>
            {t.signIn.enter}
          </Button>
        </Stack>
      </form>
    </main>
  );
}
