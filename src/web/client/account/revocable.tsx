import { Button, Group, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Panel } from "../layout.tsx";
import { queries, reloadPerson } from "../requests.ts";
import { Loading, Trouble } from "../states.tsx";
import { t, timeOf } from "../texts.ts";

interface Credential {
  id: string;
  title: string;
  since: string;
}

interface Props {
  title: string;
  load(): Promise<Credential[]>;
  revoke(id: string): Promise<unknown>;
  children?: ReactNode;
}

export const reloadAccount = () => Promise.all([queries.invalidateQueries({ queryKey: ["account"] }), reloadPerson()]);

/** A list of the ways in of one kind, each of which can be ended. */
export function Revocable({ title, load, revoke, children }: Props) {
  const listed = useQuery({ queryKey: ["account", title], queryFn: load });
  const revoking = useMutation({ mutationFn: revoke, onSettled: reloadAccount });
  return (
    <Panel title={title}>
      {listed.isPending && <Loading />}
      <Trouble error={listed.error ?? revoking.error} />
      {listed.data?.length === 0 && <Text c="dimmed">{t.account.none}</Text>}
      {listed.data?.map((credential) => (
        <Group key={credential.id} justify="space-between" wrap="nowrap">
          <span className="prose">
            {credential.title} <span className="quiet">{timeOf(credential.since)}</span>
          </span>
          <Button variant="default" size="xs" flex="none" onClick={() => revoking.mutate(credential.id)}>
            {t.account.revoke}
          </Button>
        </Group>
      ))}
      {children}
    </Panel>
  );
}
