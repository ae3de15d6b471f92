import { Badge, Stack, Text } from "@mantine/core";
import { queryOptions } from "@tanstack/react-query";
import type { Details } from "../../api/inbox-details.ts";
import type { Item } from "../../api/item.ts";
import { api } from "../requests.ts";
import { t, timeOf } from "../texts.ts";

export const detailsOf = ({ id, revision, state, draft }: Item) =>
  queryOptions({
    // A claim's summary comes with its suggested comment, and brings no new revision.
    queryKey: ["details", id, revision, state, draft !== null],
    queryFn: () => api.get<Details>(`/inbox/${id}/details`),
    staleTime: 60_000,
  });

export function Evidence({ knowledge, card, history }: Details) {
  return (
    <Stack gap="xs">
      {knowledge.length > 0 && (
        <section>
          <h3>{t.item.used}</h3>
          {knowledge.map(({ id, kind, text }) => (
            <Text key={id} size="sm">
              <Badge component="span" variant="default" size="sm" mr={6}>
                {t.kinds[kind]}
              </Badge>
              {text ?? t.item.corrected}
            </Text>
          ))}
        </section>
      )}
      {card && (
        <details>
          <summary>{t.item.card}</summary>
          <p className="prose">{card}</p>
        </details>
      )}
      {history.length > 0 && (
        <details>
          <summary>{t.item.history}</summary>
          {history.map(({ at, event, title, by, text }) => (
            <p key={at + event} className="prose">
              <span className="quiet">{timeOf(at)}</span> {[title, by].filter(Boolean).join(" · ")}
              {text && `\n«${text}»`}
            </p>
          ))}
        </details>
      )}
    </Stack>
  );
}
