import { Button, CopyButton, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Invitation, Workspaces } from "../../api/people/invitations.ts";
import type { People } from "../../api/people/routes.ts";
import { Panel } from "../layout.tsx";
import { api, queries } from "../requests.ts";
import type { Shops } from "../shop-choice.tsx";
import { Loaded, submitted, Trouble } from "../states.tsx";
import { ROLE_CHOICES, words } from "./texts.ts";

export const reloadPeople = () => queries.invalidateQueries({ queryKey: ["people"] });

function InvitationLink({ code, hours }: Invitation) {
  const link = `${location.origin}/join#${code}`;
  return (
    <Stack gap={6} role="status">
      <Group gap="xs" align="end" wrap="nowrap">
        <TextInput label={words.link} value={link} readOnly flex={1} onFocus={({ target }) => target.select()} />
        <CopyButton value={link}>
          {({ copied, copy }) => <Button onClick={copy}>{copied ? words.copied : words.copy}</Button>}
        </CopyButton>
      </Group>
      <Text size="sm" c="dimmed">
        {words.people.link(hours)} {["localhost", "127.0.0.1"].includes(location.hostname) && words.onlyLocal}
      </Text>
    </Stack>
  );
}

export function Invite({ shops, unused, seen }: { shops: Shops } & People["invitations"]) {
  const [role, setRole] = useState("manager");
  const inviting = useMutation({
    mutationFn: ({ shop = "later" }: { shop?: unknown }) =>
      api.post<Invitation>("/invitations", { role, shop: shop === "later" ? shop : Number(shop) }),
    onSuccess: reloadPeople,
  });
  const revoking = useMutation({
    mutationFn: () => api.delete("/invitations", { seen }),
    onSuccess: inviting.reset,
    onSettled: reloadPeople,
  });
  const choices = [
    ...(shops.length > 1 ? [{ value: "", label: words.chooseShop }] : []),
    ...shops.map(({ id, name }) => ({ value: `${id}`, label: name })),
    { value: "later", label: words.people.allShops },
  ];
  return (
    <Panel title={words.invite} hint={words.aboutInvitation}>
      <form onSubmit={submitted(inviting.mutate)} onChange={() => inviting.reset()}>
        <Group gap="xs" align="end">
          <NativeSelect
            label={words.role}
            data={ROLE_CHOICES}
            value={role}
            onChange={({ target }) => setRole(target.value)}
          />
          {role !== "owner" && (
            <NativeSelect name="shop" label={words.shops} data={choices} required withAsterisk={false} maw="100%" />
          )}
          <Button type="submit" variant={inviting.data ? "default" : "filled"} loading={inviting.isPending}>
            {words.makeLink}
          </Button>
        </Group>
      </form>
      <Trouble error={inviting.error ?? revoking.error} />
      {inviting.data && <InvitationLink {...inviting.data} />}
      {unused > 0 && (
        <Group>
          <Button variant="default" size="xs" onClick={() => revoking.mutate()}>
            {words.people.revoke(unused)}
          </Button>
        </Group>
      )}
    </Panel>
  );
}

/** How an admin lets another business in. */
export function Sellers() {
  const listed = useQuery({ queryKey: ["people", "sellers"], queryFn: () => api.get<Workspaces>("/workspaces") });
  const inviting = useMutation({
    mutationFn: ({ id, name }: { id?: number; name: string }) =>
      id ? api.post<Invitation>(`/workspaces/${id}/invitations`) : api.post<Invitation>("/workspaces", { name }),
    onSuccess: reloadPeople,
  });
  return (
    <Panel title={words.sellers} hint={words.workspaces.about}>
      <Loaded query={listed}>
        {({ items }) =>
          items.map((seller) => (
            <Group key={seller.id} justify="space-between" gap="xs">
              <span className="prose">
                {seller.name} <span className="quiet">{words.workspaces.size(seller.shops, seller.people)}</span>
              </span>
              <Button variant="default" size="xs" onClick={() => inviting.mutate(seller)}>
                {words.people.invite.owner}
              </Button>
            </Group>
          ))
        }
      </Loaded>
      <form key={listed.data?.items.length} onSubmit={submitted(({ name }) => inviting.mutate({ name: `${name}` }))}>
        <Group gap="xs" align="end">
          <TextInput name="name" label={words.sellerName} maxLength={60} required withAsterisk={false} />
          <Button type="submit" variant="default" loading={inviting.isPending}>
            {words.inviteSeller}
          </Button>
        </Group>
      </form>
      <Trouble error={inviting.error} />
      {inviting.data && (
        <>
          <b className="prose">{inviting.variables.name}</b>
          <InvitationLink {...inviting.data} />
        </>
      )}
    </Panel>
  );
}
