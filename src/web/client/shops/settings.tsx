import { Button, Checkbox, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { PROFILES } from "../../../domain/marketplace.ts";
import { DEADLINE_HOURS, LONGEST_SHOP_NAME, sameName } from "../../../domain/shops.ts";
import type { Shop } from "../../api/shops/status.ts";
import { Dialog, Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import { submitted, Trouble } from "../states.tsx";
import { language, named, t } from "../texts.ts";
import { useChange } from "./data.ts";
import { shopWords, words } from "./words.ts";

const { settings } = words;

function zoneOption(timeZone: string) {
  const now = new Date().toLocaleTimeString(language, { timeZone, timeStyle: "short" });
  return { value: timeZone, label: `${named(settings.zones, timeZone)} · ${now}` };
}

function General({ shop }: { shop: Shop }) {
  // Only what was touched is sent, so that a colleague's change to another field stands.
  const [edits, setEdits] = useState<Partial<Shop>>({});
  const shown = { ...shop, ...edits };
  const edit = (change: Partial<Shop>) => setEdits({ ...edits, ...change });
  const save = useChange(async ({ name, ...others }: Partial<Shop>) => {
    if (name !== undefined) await api.post(`/shops/${shop.id}/name`, { name });
    if (Object.keys(others).length > 0) await api.post(`/shops/${shop.id}/settings`, others);
  });
  const isEdited = Object.keys(edits).length > 0;
  return (
    <Panel title={settings.general}>
      <form onSubmit={submitted(() => save.mutate(edits, { onSuccess: () => setEdits({}) }))}>
        <Stack>
          <TextInput
            {...{ label: shopWords.nameHint, description: settings.aboutName, value: shown.name }}
            {...{ required: true, withAsterisk: false, maxLength: LONGEST_SHOP_NAME }}
            onChange={(event) => edit({ name: event.target.value })}
          />
          <NativeSelect
            {...{ label: shopWords.zoneTitle, description: settings.aboutZone, value: shown.time_zone }}
            data={[...new Set([...Object.keys(settings.zones), shop.time_zone])].map(zoneOption)}
            onChange={(event) => edit({ time_zone: event.target.value })}
          />
          {shop.connected && (
            <NativeSelect
              {...{ label: shopWords.deadlineTitle, description: settings.aboutDeadline, value: shown.deadline_hours }}
              data={DEADLINE_HOURS.map((hours) => ({ value: `${hours}`, label: shopWords.hours(hours) }))}
              onChange={(event) => edit({ deadline_hours: Number(event.target.value) })}
            />
          )}
          {shop.connected && PROFILES[shop.marketplace].archivesBareRatings && (
            <Checkbox
              {...{ label: settings.ratings, description: shopWords.aboutRatings, checked: shown.archived_ratings }}
              onChange={(event) => edit({ archived_ratings: event.target.checked })}
            />
          )}
          <Trouble error={save.error} />
          <Group gap="sm">
            <Button type="submit" disabled={!isEdited} loading={save.isPending}>
              {t.item.save}
            </Button>
            <p role="status">{save.isSuccess && !isEdited && settings.saved}</p>
          </Group>
        </Stack>
      </form>
    </Panel>
  );
}

function Removal({ shop, onClose }: { shop: Shop; onClose(): void }) {
  const [name, setName] = useState("");
  const [, navigate] = useLocation();
  const remove = useChange(async () => {
    await api.delete(`/shops/${shop.id}`, { name });
    navigate("/shops", { replace: true });
  });
  return (
    <Dialog title={shopWords.delete} onClose={onClose}>
      <form onSubmit={submitted(() => remove.mutate())}>
        <Stack gap="sm">
          <Text size="sm">{settings.aboutRemoval}</Text>
          <TextInput
            {...{ label: settings.typeName(shop.name), value: name, autoComplete: "off" }}
            onChange={(event) => setName(event.target.value)}
            data-autofocus
          />
          <Trouble error={remove.error} />
          <Group justify="end" gap="xs">
            <Button variant="default" onClick={onClose}>
              {t.frame.cancel}
            </Button>
            <Button type="submit" color="red" disabled={!sameName(name, shop.name)} loading={remove.isPending}>
              {settings.forGood}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}

export function Settings({ shop }: { shop: Shop }) {
  const [isRemoving, { open, close }] = useDisclosure();
  return (
    <>
      <General shop={shop} />
      <Panel title={settings.remove} hint={settings.aboutRemoval}>
        <Group gap="sm">
          <Button color="red" onClick={open}>
            {shopWords.delete}
          </Button>
          <Link href="/files/history">{settings.exportFirst}</Link>
        </Group>
      </Panel>
      {isRemoving && <Removal shop={shop} onClose={close} />}
    </>
  );
}
