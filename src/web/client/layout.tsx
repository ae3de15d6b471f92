// The parts that the pages outside the inbox are made of.

import { Button, type ButtonProps, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Person } from "../api/account.ts";
import { Trouble } from "./states.tsx";
import { t } from "./texts.ts";

export interface PageProps {
  person: Person;
}

interface LayoutProps {
  title: string;
  /** The list that this page was opened from. */
  back?: { href: string; title: string };
  /** Buttons and choices beside the title. */
  tools?: ReactNode;
  /** For tables and charts. A form reads better in a narrow column. */
  wide?: boolean;
  children: ReactNode;
}

export function Page({ title, back, tools, wide = false, children }: LayoutProps) {
  return (
    <div className="scrolls">
      <Stack className="page" data-wide={wide} gap="lg">
        <Group justify="space-between" align="end" gap="sm">
          <div className="prose">
            {back && <Link href={back.href} className="back-link">{`← ${back.title}`}</Link>}
            <h1>{title}</h1>
          </div>
          {tools && <Group gap="xs">{tools}</Group>}
        </Group>
        {children}
      </Stack>
    </div>
  );
}

export function Panel({
  title,
  hint,
  tools,
  children,
}: {
  title: string;
  hint?: string;
  tools?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <Stack component="section" className="panel" gap="sm" aria-label={title}>
      <Group justify="space-between" gap="xs">
        <h2 className="prose">{title}</h2>
        {tools}
      </Group>
      {hint && (
        <Text size="sm" c="dimmed" className="prose">
          {hint}
        </Text>
      )}
      {children}
    </Stack>
  );
}

/** A table that scrolls sideways by itself, so that the page does not. */
export function Scrolling({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can reach.
    <section className="sideways" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Dialog({
  title,
  onClose,
  size,
  children,
}: {
  title: string;
  onClose(): void;
  size?: string;
  children: ReactNode;
}) {
  // Locking the scroll would add a style element, which the content security policy refuses.
  return (
    <Modal.Root opened onClose={onClose} size={size} lockScroll={false}>
      <Modal.Overlay />
      <Modal.Content>
        <Stack p="md" gap="sm">
          <Group justify="space-between" wrap="nowrap">
            <Modal.Title fw={600} className="prose">
              {title}
            </Modal.Title>
            <Modal.CloseButton aria-label={t.frame.close} />
          </Group>
          {children}
        </Stack>
      </Modal.Content>
    </Modal.Root>
  );
}

interface ConfirmedProps extends ButtonProps {
  label: string;
  /** What will happen, in full. */
  question: string;
  act(): Promise<unknown>;
}

/** A button for what can't be undone, which asks first. */
export function Confirmed({ label, question, act, ...look }: ConfirmedProps) {
  const [isAsking, { open, close }] = useDisclosure();
  const acting = useMutation({ mutationFn: act, onSuccess: close });
  return (
    <>
      <Button variant="default" {...look} onClick={open}>
        {label}
      </Button>
      {isAsking && (
        <Dialog title={label} onClose={close}>
          <Text className="prose">{question}</Text>
          <Trouble error={acting.error} />
          <Group justify="end" gap="xs">
            <Button variant="default" onClick={close} data-autofocus>
              {t.frame.cancel}
            </Button>
            <Button color="red" loading={acting.isPending} onClick={() => acting.mutate()}>
              {label}
            </Button>
          </Group>
        </Dialog>
      )}
    </>
  );
}

/** The end of a dialog's form. */
export function FormButtons({ label, busy, onCancel }: { label: string; busy: boolean; onCancel(): void }) {
  return (
    <Group justify="end" gap="xs">
      <Button variant="default" onClick={onCancel}>
        {t.frame.cancel}
      </Button>
      <Button type="submit" loading={busy}>
        {label}
      </Button>
    </Group>
  );
}
