import { Button, Checkbox, Divider, Group, NativeSelect, Stack } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { People } from "../../api/people/routes.ts";
import type { PageProps } from "../layout.tsx";
import { Confirmed, Page, Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loaded, Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { Invite, reloadPeople, Sellers } from "./invitations.tsx";
import { ROLE_CHOICES, words } from "./texts.ts";

function Colleague({
  person,
  id,
  name,
  role,
  shop_ids,
  decides_claims,
  changeable,
  seen,
}: PageProps & People["items"][number]) {
  // An arrow key changes a select at once, so a role is given only by a second step.
  const [chosen, setChosen] = useState<string>(role);
  const changing = useMutation({
    mutationFn: ([part, change]: ["role" | "shops" | "claims", object]) =>
      api.post(`/people/${id}/${part}`, { seen, ...change }),
    onSettled: reloadPeople,
  });
  const shopBox = (shop: number | null, label: string) => (
    <Checkbox
      key={shop}
      label={label}
      checked={shop_ids === null || (shop !== null && shop_ids.includes(shop))}
      onChange={() => changing.mutate(["shops", { shop }])}
    />
  );
  return (
    <Stack gap="xs" role="group" aria-label={name}>
      <Divider />
      <Group justify="space-between" gap="xs">
        <span className="prose">
          <b>{name}</b> {id === person.id && <span className="quiet">{words.you}</span>}
        </span>
        {changeable ? (
          <Group gap="xs">
            <NativeSelect
              aria-label={words.role}
              data={ROLE_CHOICES}
              value={chosen}
              onChange={({ target }) => setChosen(target.value)}
            />
            {chosen !== role && (
              <Button loading={changing.isPending} onClick={() => changing.mutate(["role", { role: chosen }])}>
                {t.item.save}
              </Button>
            )}
            <Confirmed
              label={words.people.remove}
              question={words.confirmRemoval(name)}
              act={() => api.delete(`/people/${id}`, { seen }).finally(reloadPeople)}
            />
          </Group>
        ) : (
          words.people.roles[role]
        )}
      </Group>
      {changeable && role !== "owner" && (
        <Group gap="sm">
          {person.shops.map((shop) => shopBox(shop.id, shop.name))}
          {shopBox(null, words.people.allShops)}
        </Group>
      )}
      {changeable && role === "manager" && (
        <Checkbox
          {...{ label: words.decidesClaims, description: words.aboutClaims, checked: decides_claims }}
          onChange={() => changing.mutate(["claims", { decides: !decides_claims }])}
        />
      )}
      <Trouble error={changing.error} />
    </Stack>
  );
}

export default function PeoplePage({ person }: PageProps) {
  const people = useQuery({ queryKey: ["people"], queryFn: () => api.get<People>("/people"), refetchInterval: 10_000 });
  return (
    <Page title={t.sections.people}>
      <Loaded query={people}>
        {({ items, invitations }) => (
          <>
            <Panel title={words.people.title} hint={words.people.about}>
              {items.map((one) => (
                <Colleague key={`${one.id} ${one.role}`} person={person} {...one} />
              ))}
            </Panel>
            <Invite shops={person.shops} {...invitations} />
          </>
        )}
      </Loaded>
      {person.admin && <Sellers />}
    </Page>
  );
}
