import { Alert, Button, Loader, Stack, Text } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { FormEvent, ReactNode } from "react";
import { t } from "./texts.ts";

export function Loading() {
  return (
    <Stack align="center" p="xl" role="status" aria-label={t.frame.loading}>
      <Loader size="sm" />
    </Stack>
  );
}

export function Empty({ title, hint, children }: { title?: string; hint?: string; children?: ReactNode }) {
  return (
    <Stack align="center" gap={4} p="xl" ta="center">
      {title && <Text fw={600}>{title}</Text>}
      {hint && <Text c="dimmed">{hint}</Text>}
      {children && <Stack mt="sm">{children}</Stack>}
    </Stack>
  );
}

export function Trouble({ error, retry }: { error: Error | null; retry?: () => void }) {
  if (!error) return null;
  return (
    <Alert color="red" p="xs" className="prose">
      {error.message}
      {retry && (
        <Button size="compact-sm" variant="default" ml="sm" onClick={() => retry()}>
          {t.frame.retry}
        </Button>
      )}
    </Alert>
  );
}

/** For a form's `onSubmit`: hands its fields over in place of loading a page. */
export const submitted =
  (use: (fields: Record<string, FormDataEntryValue>) => void) => (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    use(Object.fromEntries(new FormData(event.currentTarget)));
  };

/** What a query has loaded, or else its loading or failed state. */
export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children(data: Data): ReactNode }) {
  return (
    <>
      <Trouble error={query.error} retry={query.refetch} />
      {query.data === undefined ? query.isPending && <Loading /> : children(query.data)}
    </>
  );
}
