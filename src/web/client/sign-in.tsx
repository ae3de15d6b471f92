import { Button, Stack, Text, TextInput, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { hasPasskeys, signInWithPasskey } from "./passkeys.ts";
import { auth } from "./requests.ts";
import { submitted, Trouble } from "./states.tsx";
import { t } from "./texts.ts";

export function SignInPage() {
  const [code, setCode] = useState(location.pathname === "/sign-in" ? location.hash.slice(1) : "");
  const signIn = useMutation({
    mutationFn: (attempt: () => Promise<unknown>) => attempt(),
    // Loading the page anew leaves nothing of whoever was signed in before, and takes the code out of the history.
    onSuccess: () => (location.pathname === "/sign-in" ? location.replace("/") : location.reload()),
    onError: () => setCode(""),
  });
  const busy = signIn.isPending || signIn.isSuccess;

  return (
    <main className="sign-in">
      <Stack>
        <Title size="h2">{t.signIn.title}</Title>
        <Trouble error={signIn.error} />
        {code ? (
          <>
            <Text>{t.signIn.byLink}</Text>
            {/* A mail scanner may run this page's script, so only a press uses the link up. */}
            <Button autoFocus loading={busy} onClick={() => signIn.mutate(() => auth.post("/sign-in/link", { code }))}>
              {t.signIn.enter}
            </Button>
          </>
        ) : (
          <form onSubmit={submitted((fields) => signIn.mutate(() => auth.post("/sign-in/email", fields)))}>
            <Stack>
              <TextInput
                name="email"
                type="email"
                label={t.signIn.email}
                autoComplete="username"
                required
                withAsterisk={false}
              />
              <TextInput
                name="password"
                type="password"
                label={t.signIn.password}
                autoComplete="current-password"
                required
                withAsterisk={false}
              />
              <Button type="submit" loading={busy}>
                {t.signIn.enter}
              </Button>
              {hasPasskeys && (
                <Button variant="default" onClick={() => signIn.mutate(signInWithPasskey)}>
                  {t.signIn.passkey}
                </Button>
              )}
              <Text size="sm" c="dimmed">
                {t.signIn.noPassword}
              </Text>
            </Stack>
          </form>
        )}
      </Stack>
    </main>
  );
}
