import {
  Button,
  Code,
  Group,
  type MantineColorScheme,
  NativeSelect,
  Stack,
  Text,
  TextInput,
  useMantineColorScheme,
} from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { LONGEST_NAME } from "../../../domain/people.ts";
import { PASSWORD_LENGTH, UNSET_EMAIL } from "../../../domain/sign-in.ts";
import type { Person, Session } from "../../api/account.ts";
import type { Token } from "../../api/tokens.ts";
import { forgetAllTyped } from "../item/editor.tsx";
import { Page } from "../layout.tsx";
import { addPasskey, hasPasskeys } from "../passkeys.ts";
import { api, auth } from "../requests.ts";
import { Loading, submitted, Trouble } from "../states.tsx";
import { chooseLanguage, language, t } from "../texts.ts";
import { Revocable, reloadAccount } from "./revocable.tsx";

const LANGUAGES = [
  { value: "ru", label: "Русский" },
  { value: "en", label: "English" },
];

/** The system and the browser, which is all of a user agent that tells a person's sessions apart. */
function browserName(agent: string | null): string {
  const first = (...names: string[]) => names.find((name) => agent?.includes(name));
  const parts = [
    first("YaBrowser", "Firefox", "Edg", "Chrome", "Safari"),
    first("Android", "iPhone", "iPad", "Windows", "Mac", "Linux"),
  ];
  return parts.filter(Boolean).join(", ") || (agent ?? "");
}

function Appearance() {
  // Without `keepTransitions` it would add a style element, which the content security policy refuses.
  const { colorScheme, setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const themes = (["auto", "light", "dark"] as const).map((value) => ({ value, label: t.account[value] }));
  return (
    <Group component="section" aria-label={t.account.look} grow>
      <NativeSelect
        label={t.account.language}
        data={LANGUAGES}
        value={language}
        onChange={({ target }) => chooseLanguage(target.value)}
      />
      <NativeSelect
        label={t.account.theme}
        data={themes}
        value={colorScheme}
        onChange={({ target }) => setColorScheme(target.value as MantineColorScheme)}
      />
    </Group>
  );
}

function Name({ name }: { name: string }) {
  const save = useMutation({ mutationFn: (fields: object) => api.post("/me", fields), onSuccess: reloadAccount });
  return (
    <form onSubmit={submitted(save.mutate)}>
      <Group gap="xs" align="end" wrap="nowrap">
        <TextInput
          name="name"
          label={t.account.name}
          defaultValue={name}
          maxLength={LONGEST_NAME}
          flex={1}
          required
          withAsterisk={false}
        />
        <Button type="submit" variant="default" loading={save.isPending}>
          {t.account.rename}
        </Button>
      </Group>
      <Trouble error={save.error} />
    </form>
  );
}

function Password({ email }: { email: string }) {
  const save = useMutation({
    mutationFn: (fields: object) => auth.post("/password", fields),
    onSuccess: reloadAccount,
  });
  return (
    <form className="panel" onSubmit={submitted(save.mutate)}>
      <Stack gap="xs" align="start">
        <h2>{t.account.password}</h2>
        <Text size="sm" c="dimmed">
          {t.account.aboutPassword(PASSWORD_LENGTH.min)}
        </Text>
        <TextInput
          name="email"
          type="email"
          label={t.signIn.email}
          autoComplete="username"
          defaultValue={email.endsWith(UNSET_EMAIL) ? "" : email}
          required
          withAsterisk={false}
          w="100%"
        />
        <TextInput
          name="password"
          type="password"
          label={t.account.newPassword}
          autoComplete="new-password"
          minLength={PASSWORD_LENGTH.min}
          maxLength={PASSWORD_LENGTH.max}
          required
          withAsterisk={false}
          w="100%"
        />
        <Trouble error={save.error} />
        <Group>
          <Button type="submit" loading={save.isPending}>
            {t.item.save}
          </Button>
          <span role="status">{save.isSuccess && t.account.saved}</span>
        </Group>
      </Stack>
    </form>
  );
}

function Passkeys() {
  const add = useMutation({ mutationFn: addPasskey, onSuccess: reloadAccount });
  const load = async () =>
    (await auth.get<{ id: string; createdAt: string }[]>("/passkey/list-user-passkeys")).map(({ id, createdAt }) => ({
      id,
      title: "🔑",
      since: createdAt,
    }));
  return (
    <Revocable title={t.account.passkeys} load={load} revoke={(id) => auth.post("/passkey/delete-passkey", { id })}>
      <Trouble error={add.error} />
      <Group>
        <Button variant="default" onClick={() => add.mutate()}>
          {t.account.addPasskey}
        </Button>
      </Group>
    </Revocable>
  );
}

function Sessions({ ownId }: { ownId: string }) {
  const load = async () =>
    (await api.get<{ items: Session[] }>("/sessions")).items.map(({ id, browser, created_at }) => ({
      id,
      title: id === ownId ? `${browserName(browser)} (${t.account.thisOne})` : browserName(browser),
      since: created_at,
    }));
  return <Revocable title={t.account.sessions} load={load} revoke={(id) => api.delete(`/sessions/${id}`)} />;
}

function Tokens() {
  const add = useMutation({
    mutationFn: (fields: object) => api.post<{ token: string }>("/tokens", fields),
    onSuccess: reloadAccount,
  });
  const load = async () =>
    (await api.get<{ items: Token[] }>("/tokens")).items.map(({ id, name, person, created_at }) => ({
      id: `${id}`,
      title: `${name} · ${person}`,
      since: created_at,
    }));
  return (
    <Revocable title={t.account.tokens} load={load} revoke={(id) => api.delete(`/tokens/${id}`)}>
      <form onSubmit={submitted(add.mutate)}>
        <Group gap="xs" wrap="nowrap">
          <TextInput
            name="name"
            flex={1}
            aria-label={t.account.tokenName}
            placeholder={t.account.tokenName}
            required
            maxLength={100}
          />
          <Button type="submit" variant="default">
            {t.account.addToken}
          </Button>
        </Group>
      </form>
      <Trouble error={add.error} />
      {add.data && (
        <Text role="status" className="prose">
          {t.account.copyToken} <Code>{add.data.token}</Code>
        </Text>
      )}
    </Revocable>
  );
}

export default function AccountPage({ person }: { person: Person }) {
  const own = useQuery({
    queryKey: ["account", "session"],
    queryFn: () => auth.get<{ session: { id: string }; user: { email: string } } | null>("/get-session"),
  });
  const signOut = useMutation({
    mutationFn: () => auth.post("/sign-out"),
    onSuccess() {
      forgetAllTyped();
      location.replace("/");
    },
  });
  return (
    <Page
      title={person.name}
      tools={
        <Button variant="default" onClick={() => signOut.mutate()}>
          {t.account.signOut}
        </Button>
      }
    >
      <Trouble error={own.error ?? signOut.error} />
      <Name name={person.name} />
      <Appearance />
      {own.isPending && <Loading />}
      {own.data && <Password email={own.data.user.email} />}
      {hasPasskeys && <Passkeys />}
      {own.data && <Sessions ownId={own.data.session.id} />}
      <Tokens />
    </Page>
  );
}
