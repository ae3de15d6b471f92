import { Alert, Button, Group, Text } from "@mantine/core";
import { Link } from "wouter";
import type { UploadedFile } from "../../api/files/file.ts";
import { Confirmed, Panel } from "../layout.tsx";
import { api } from "../requests.ts";
import type { Shops } from "../shop-choice.tsx";
import { Loaded, Trouble } from "../states.tsx";
import { Download } from "./download.tsx";
import { Offer } from "./offer.tsx";
import { Notes, Working } from "./parts.tsx";
import { NoReturns, Settle } from "./sales.tsx";
import { words } from "./texts.ts";
import { Upload } from "./upload.tsx";
import { isWorking, reloadFile, useFile, useFileStep } from "./use-file.ts";

function Steps({ file, shops }: { file: UploadedFile; shops: Shops }) {
  const { state, shop, held, without_returns: days } = file;
  const step = useFileStep();
  const path = `/files/${file.id}`;
  const button = (label: string, request: () => Promise<unknown>) => (
    <Button variant="default" loading={step.isPending} onClick={() => step.mutate(request)}>
      {label}
    </Button>
  );
  const drop = (label: string) => button(label, () => api.delete(path));
  return (
    <>
      <Trouble error={step.error} />
      {state === "reading" && <Group>{drop(words.file.cancel)}</Group>}
      {state === "ready" && <Offer file={file} shops={shops} cancel={drop(words.file.cancel)} />}
      {(state === "drafting" || state === "importing") && (
        <Group gap="sm">
          {state === "drafting" && button(words.file.stop, () => api.post(`${path}/stop`))}
          <Text size="sm" c="dimmed">
            {words.file.mayLeave}
          </Text>
        </Group>
      )}
      {state === "drafted" && (
        <>
          <Download label={words.file.download} path={`${path}/drafts`}>
            <Confirmed
              label={words.file.delete}
              question={words.file.confirmDelete}
              act={() => api.delete(path).finally(reloadFile)}
            />
          </Download>
          <Text size="sm" c="dimmed">
            {words.file.kept}
          </Text>
        </>
      )}
      {shop !== null && days && <NoReturns shop={shop} days={days} />}
      {shop !== null && held !== undefined && <Settle shop={shop} lines={held} />}
      {(state === "imported" || state === "failed") && (
        <Group gap="xs">
          {Boolean(file.conflicting) && (
            <Button component={Link} href={`/knowledge?shop=${shop}&standing=doubted`}>
              {words.file.settleEntries}
            </Button>
          )}
          {drop(state === "failed" ? words.file.another : words.file.done)}
        </Group>
      )}
    </>
  );
}

function OpenFile({ file, shops }: { file: UploadedFile; shops: Shops }) {
  const { name, state, notes, progress } = file;
  return (
    <Panel title={name}>
      <div aria-live={state === "drafting" ? "off" : "polite"}>
        {state === "failed" ? (
          <Alert color="red" p="sm">
            <Notes notes={notes} />
          </Alert>
        ) : (
          <Notes notes={notes} />
        )}
      </div>
      {isWorking(state) && <Working label={name} share={progress?.of ? progress.written / progress.of : undefined} />}
      <Steps key={file.id} file={file} shops={shops} />
    </Panel>
  );
}

/** A person has one file at a time: the place to upload it, and then each of its steps. */
export function CurrentFile({ shops, title, hint }: { shops: Shops; title: string; hint?: string }) {
  return (
    <Loaded query={useFile()}>
      {({ items: [file], most_bytes }) =>
        file ? (
          <OpenFile file={file} shops={shops} />
        ) : (
          <Panel title={title} hint={hint}>
            <Upload mostBytes={most_bytes} />
          </Panel>
        )
      }
    </Loaded>
  );
}
