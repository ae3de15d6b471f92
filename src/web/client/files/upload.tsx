import { Button, FileButton, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type DragEvent, useState } from "react";
import { api } from "../requests.ts";
import { Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { Working } from "./parts.tsx";
import { words } from "./texts.ts";
import { transfer } from "./transfer.ts";
import { reloadFile } from "./use-file.ts";

export function Upload({ mostBytes }: { mostBytes: number }) {
  const megabytes = mostBytes / 2 ** 20;
  const [share, setShare] = useState(0);
  const [isOver, setIsOver] = useState(false);
  const sending = useMutation({
    async mutationFn({ file, stop }: { file: File; stop: AbortController }) {
      // The server would close the connection, and a browser then reports only that.
      if (file.size > mostBytes) throw new Error(words.upload.tooLarge(megabytes));
      setShare(0);
      await transfer(api.url("/files", { name: file.name }), { file, signal: stop.signal, onProgress: setShare });
    },
    onSettled: reloadFile,
  });
  const send = (file?: File | null) => file && sending.mutate({ file, stop: new AbortController() });
  const dragging = (over: boolean) => (event: DragEvent) => {
    event.preventDefault();
    setIsOver(over);
    if (event.type === "drop") send(event.dataTransfer.files[0]);
  };

  if (sending.isPending) {
    const label = words.upload.sending(sending.variables.file.name);
    return (
      <Stack className="drop-area" gap="sm">
        <Text className="prose">{label}</Text>
        <Working label={label} share={share} />
        <Button variant="default" mx="auto" onClick={() => sending.variables.stop.abort()}>
          {t.frame.cancel}
        </Button>
      </Stack>
    );
  }
  return (
    <>
      <Trouble error={sending.error} />
      <Stack
        className="drop-area"
        align="center"
        gap="xs"
        data-over={isOver}
        {...{ onDragOver: dragging(true), onDragLeave: dragging(false), onDrop: dragging(false) }}
      >
        {/* A new input for each try, since one that is given the same file again tells nobody. */}
        <FileButton key={sending.submittedAt} onChange={send}>
          {(props) => <Button {...props}>{words.upload.choose}</Button>}
        </FileButton>
        <Text size="sm" c="dimmed">
          {words.upload.drop(megabytes)}
        </Text>
      </Stack>
    </>
  );
}
