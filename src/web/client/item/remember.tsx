import { Button, Group, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { Item } from "../../api/item.ts";
import { api, queries } from "../requests.ts";
import { Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { detailsOf } from "./details.tsx";

/** Offers to keep a person's own answer to a question, so that the next such question needs nobody. */
export function Remember({ item }: { item: Item }) {
  const { data } = useQuery(detailsOf(item));
  const keep = useMutation({
    mutationFn: (scope: string) => api.post(`/inbox/${item.id}/remember`, { revision: item.revision, scope }),
    onSuccess: () => queries.invalidateQueries({ queryKey: ["details", item.id] }),
  });
  if (keep.isSuccess) return <Text size="sm">{t.item.remembered}</Text>;
  if (!data?.remember.length) return null;
  return (
    <Group gap="xs">
      <Text size="sm" w="100%">
        {t.item.remember}
      </Text>
      {data.remember.map((scope) => (
        <Button key={scope} variant="default" size="xs" disabled={keep.isPending} onClick={() => keep.mutate(scope)}>
          {scope === "product" ? t.buttons.keepForProduct : t.buttons.keepForShop}
        </Button>
      ))}
      <Trouble error={keep.error} />
    </Group>
  );
}
