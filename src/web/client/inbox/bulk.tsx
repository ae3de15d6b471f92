import { Button, Group } from "@mantine/core";
import { useState } from "react";
import type { Item } from "../../api/item.ts";
import { Rating } from "../item/list.tsx";
import { Dialog } from "../layout.tsx";
import { t } from "../texts.ts";

const MOST_SHOWN = 20;

/** Approves the clean drafts that it has shown whole, as they were when it opened. */
export function BulkApproval({ items, onApprove }: { items: Item[]; onApprove(items: Item[]): void }) {
  const [shown, setShown] = useState<Item[]>();
  const clean = items.filter(({ clean, edited_by }) => clean && !edited_by).slice(0, MOST_SHOWN);
  const close = () => setShown(undefined);
  return (
    <>
      {clean.length > 1 && (
        <Button variant="default" size="xs" onClick={() => setShown(clean)}>
          {t.inbox.bulk(clean.length)}
        </Button>
      )}
      {shown && (
        <Dialog title={t.inbox.bulkAsk} onClose={close} size="lg">
          {shown.map((item) => (
            <div key={item.id}>
              <Rating {...item} /> <b>{item.product}</b>
              <p className="prose quiet">{item.text || t.draftCard.noText}</p>
              <p className="prose reply">{item.draft}</p>
            </div>
          ))}
          <Group gap="xs">
            <Button
              onClick={() => {
                onApprove(shown);
                close();
              }}
            >
              {t.inbox.bulk(shown.length)}
            </Button>
            <Button variant="default" onClick={close}>
              {t.frame.cancel}
            </Button>
          </Group>
        </Dialog>
      )}
    </>
  );
}
