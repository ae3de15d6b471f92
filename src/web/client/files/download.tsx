import { Button, Group, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../requests.ts";
import { Trouble } from "../states.tsx";
import { t } from "../texts.ts";
import { words } from "./texts.ts";
import { save, transfer } from "./transfer.ts";

interface DownloadProps {
  label: string;
  path: string;
  params?: Record<string, string | number | null>;
  /** Other buttons in its row. */
  children?: ReactNode;
}

/** Saves a workbook, and each further part of it. Unlike a link, it can show progress and a refusal. */
export function Download({ label, path, params, children }: DownloadProps) {
  const [part, setPart] = useState(1);
  const saving = useMutation({
    async mutationFn({ signal }: AbortController) {
      let after: string | null = null;
      for (let number = 1; ; number++) {
        setPart(number);
        const answer = await transfer(api.url(path, { ...params, after }), { signal });
        if (!answer) return null;
        save(answer);
        after = answer.getResponseHeader("x-next");
        if (after === null) return number;
      }
    },
  });
  const status = saving.isPending ? words.export.preparing(part) : saving.data && words.export.saved(saving.data);
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <Button loading={saving.isPending} onClick={() => saving.mutate(new AbortController())}>
          {label}
        </Button>
        {saving.isPending ? (
          <Button variant="default" onClick={() => saving.variables.abort()}>
            {t.frame.cancel}
          </Button>
        ) : (
          children
        )}
        <Text size="sm" c="dimmed" role="status">
          {status}
        </Text>
      </Group>
      <Trouble error={saving.error} />
    </Stack>
  );
}
