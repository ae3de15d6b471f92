import { Alert, Anchor, Button, Group, Stack, Text } from "@mantine/core";
import type { KeyboardEvent, MouseEvent } from "react";
import { Link } from "wouter";
import { PROFILES } from "../../../domain/marketplace.ts";
import { IN_FLIGHT, isOneOf, WITH_PERSON } from "../../../domain/replies/lifecycle.ts";
import { caseStateText, priceText } from "../../../wording/cases.ts";
import type { CaseDetails } from "../../api/case-details.ts";
import type { Item } from "../../api/item.ts";
import { Evidence } from "../item/details.tsx";
import { Heading, type ItemProps, Reasons } from "../item/parts.tsx";
import { Loading, Trouble } from "../states.tsx";
import { Attachments } from "./attachments.tsx";
import { ClaimDecision } from "./decision.tsx";
import { Afterwards, Deadline, orderText, useCaseDetails } from "./parts.tsx";
import { priceOf, shared, words } from "./texts.ts";
import { Thread } from "./thread.tsx";

const { claim: texts } = words;

/** The second half of a double click and the repeats of a held key were meant for what was there before. */
const ignoringRepeats = {
  onClickCapture(event: MouseEvent) {
    if (event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  },
  onKeyDownCapture(event: KeyboardEvent) {
    if (event.repeat && ["Enter", " "].includes(event.key)) event.preventDefault();
  },
};

function CabinetOnly({ marketplace }: Item) {
  const { title, cabinetUrl } = PROFILES[marketplace];
  return (
    <Alert color="orange" role="note">
      <Stack gap="xs" align="start">
        <Text fw={700}>{texts.cabinetOnly}</Text>
        {texts.aboutCabinet}
        <Button component="a" href={cabinetUrl} target="_blank" rel="noreferrer">
          {texts.openCabinet(title)}
        </Button>
      </Stack>
    </Alert>
  );
}

function Background({ summary, record, thread, counterpart }: CaseDetails) {
  return (
    <>
      {summary && (
        <section className="by-model">
          <h3>{texts.summary}</h3>
          <p className="prose">{summary}</p>
          <p className="quiet">{texts.aboutSummary}</p>
        </section>
      )}
      {record.length > 0 && (
        <section>
          <h3>{texts.record}</h3>
          <Text size="sm" className="prose">
            {record.join("\n")}
          </Text>
        </section>
      )}
      {thread && counterpart && (
        <section className="order-chat">
          <Group justify="space-between" align="baseline">
            <h3>{texts.chat}</h3>
            <Anchor component={Link} href={`/?item=${counterpart.id}`} size="sm">
              {words.openChat}
            </Anchor>
          </Group>
          <Thread thread={thread} />
        </section>
      )}
    </>
  );
}

export function ClaimView(props: ItemProps) {
  const { item, onBack } = props;
  const details = useCaseDetails(item);
  const about = details.data?.case;
  const [waits, price, [reason]] = [isOneOf(item.state, WITH_PERSON), priceOf(item), item.tags];
  const facts = [
    [texts.price, price && priceText(shared, price)],
    [texts.reason, reason],
  ].filter(([, value]) => value);

  return (
    <article className="item" {...ignoringRepeats}>
      <Heading item={item} facts={[orderText(about?.order && { ...about.order, price: null })]} onBack={onBack} />
      {item.cabinet_only && (waits || item.state === "dismissed") && <CabinetOnly {...item} />}
      {about && waits && !about.may_decide && (
        <Alert p="xs" role="note" className="prose">
          {texts.notYours(about.deciders.join(", "))}
        </Alert>
      )}
      <Deadline text={about?.deadline} urgent={item.urgent} />
      {facts.length > 0 && (
        <dl className="claim-facts">
          {facts.map(([name, value]) => (
            <div key={name}>
              <dt className="quiet">{name}</dt>
              <dd className="prose">{value}</dd>
            </div>
          ))}
        </dl>
      )}
      {/* Of a claim that only the cabinet decides, the API may leave the words out. */}
      {(item.comment !== "" || !item.cabinet_only) && (
        <blockquote className="prose">{item.comment || words.noText}</blockquote>
      )}
      <Trouble error={details.error} retry={details.refetch} />
      {details.isPending && <Loading />}
      {about && <Attachments files={about.attachments} />}
      {about && <Background {...about} />}
      <Reasons {...item} reasons={item.reasons.filter((one) => one !== "cabinet_only")} />
      {about?.may_decide && waits && <ClaimDecision key={item.revision} {...props} />}
      {!waits && (
        <>
          <section>
            <h3>{caseStateText(shared, "claim", item.state)}</h3>
            {item.reply && isOneOf(item.state, ["approved", ...IN_FLIGHT, "published"]) && (
              <p className="prose reply">{item.reply}</p>
            )}
          </section>
          <Afterwards {...props} mayAct={about?.may_decide ?? false} />
        </>
      )}
      {details.data && <Evidence {...details.data} />}
    </article>
  );
}
