import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { ListedAlarm } from "../../api/notices/routes.ts";
import { Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { Loaded } from "../states.tsx";
import { timeOf } from "../texts.ts";
import { words } from "./shared.tsx";
import "./notices.css";

const REFRESH_MS = 30_000;

function Row({ alarm: { lasts, at, title, text, path } }: { alarm: ListedAlarm }) {
  return (
    <li data-lasts={lasts}>
      <Group justify="space-between" align="baseline" gap="0 12px">
        <Text fw={600} className="prose">
          {title}
        </Text>
        <Text size="sm" c="dimmed">
          {lasts ? words.alarms.since(timeOf(at)) : timeOf(at)}
        </Text>
      </Group>
      <Text size="sm" className="prose">
        {text}{" "}
        {path && (
          <Link href={path} aria-label={`${words.alarms.open}: ${title}`}>
            {words.alarms.open}
          </Link>
        )}
      </Text>
    </li>
  );
}

export function Alarms() {
  const alarms = useQuery({
    queryKey: ["notices", "alarms"],
    queryFn: () => api.get<{ items: ListedAlarm[] }>("/notices/alarms"),
    refetchInterval: REFRESH_MS,
  });
  return (
    <Panel title={words.alarms.title}>
      <Loaded query={alarms}>
        {({ items }) =>
          items.length === 0 ? (
            <Text size="sm" c="dimmed">
              {words.alarms.none}
            </Text>
          ) : (
            <ul className="alarms">
              {items.map((alarm) => (
                <Row key={`${alarm.at} ${alarm.title} ${alarm.text}`} alarm={alarm} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}
