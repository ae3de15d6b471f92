import { Button, Group, Text } from "@mantine/core";
import { Link, useSearchParams } from "wouter";
import { may } from "../../../../domain/people.ts";
import type { Person } from "../../../api/account.ts";
import type { Shop } from "../../../api/shops/status.ts";
import type { Template } from "../../../api/shops/templates.ts";
import { Panel } from "../../layout.tsx";
import { Loaded, Trouble } from "../../states.tsx";
import { timeOf } from "../../texts.ts";
import { Note } from "../parts.tsx";
import { voiceTexts, voiceWords } from "../words.ts";
import { useSave, useShopPart } from "./outcomes.tsx";
import { Reset, Write } from "./wording.tsx";

const { template: shared } = voiceWords;
const { template: texts } = voiceTexts;

function Phrases({ title, phrases = [] }: { title: string; phrases?: string[] }) {
  if (phrases.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ul className="shop-list shop-phrases prose">
        {phrases.map((phrase) => (
          <li key={phrase}>{phrase}</li>
        ))}
      </ul>
    </div>
  );
}

function Approval({ shop, template }: { shop: Shop; template: Template }) {
  const { stars, state, approval, waiting, digest } = template;
  const approve = useSave(shop, `templates/${stars}/approve`);
  const withdraw = useSave(shop, `templates/${stars}/withdraw`);
  const isBusy = approve.isPending || withdraw.isPending;
  const standing = [
    waiting > 0 && shared.waiting(waiting),
    approval ? `${shared.approvedBy(approval.by)} · ${timeOf(approval.at)}.` : shared.offer,
    shared.voids,
  ];
  if (!shop.can_publish && !approval) return <Note>{texts.draftsOnly}</Note>;
  return (
    <>
      <Text size="sm">{standing.filter(Boolean).join(" ")}</Text>
      {state === "partly" && <Note>{shared.partly}</Note>}
      <Trouble error={approve.error ?? withdraw.error} />
      <Group gap="xs">
        {(state !== "approved" || waiting > 0) && (
          <Button disabled={isBusy} onClick={() => approve.mutate({ digest })}>
            {shared.approve(stars)}
          </Button>
        )}
        {approval && (
          <Button variant="default" disabled={isBusy} onClick={() => withdraw.mutate({})}>
            {texts.withdraw}
          </Button>
        )}
      </Group>
    </>
  );
}

/** Every word is shown, since one press approves them all. */
function Open({ shop, template, edits }: { shop: Shop; template: Template; edits: boolean }) {
  const { stars, own, standard, signature, seen } = template;
  const common = { shop, title: shared.title(stars), target: { setting: "templates", stars } } as const;
  const ofBrands = template.brand_signatures.map((one) => `${one.brand}: ${one.signature || voiceWords.none}`);
  const tools = edits && (
    <Group gap="xs">
      <Write
        {...common}
        label={texts.write}
        ask={`${texts.ask}\n${shared.aboutName}`}
        hint={shared.hint}
        current={own?.join("\n\n") ?? ""}
      />
      {own && <Reset {...common} seen={seen} />}
    </Group>
  );
  return (
    <Panel title={common.title} tools={tools}>
      <p className="reply prose">{template.sample}</p>
      <Phrases title={own?.length === 1 ? texts.single : shared.own} phrases={own} />
      <Phrases title={shared.greeting} phrases={standard?.thanks} />
      <Phrases title={shared.closing} phrases={standard?.closing} />
      <Phrases title={shared.signature} phrases={signature ? [signature] : []} />
      <Phrases title={shared.brandSignatures} phrases={ofBrands} />
      <Approval shop={shop} template={template} />
    </Panel>
  );
}

export function Templates({ shop, person }: { shop: Shop; person: Person }) {
  const [params] = useSearchParams();
  return (
    <Loaded query={useShopPart<{ items: Template[] }>(shop, "templates")}>
      {({ items }) => {
        const open = items.find(({ stars }) => `${stars}` === params.get("stars")) ?? items[0];
        return (
          <>
            <Text size="sm" c="dimmed">
              {shared.about}
            </Text>
            <nav className="shop-ratings" aria-label={texts.rating}>
              {items.map(({ stars, state, waiting }) => (
                <Link
                  key={stars}
                  href={`/shops/${shop.id}/templates?stars=${stars}`}
                  replace
                  aria-current={stars === open?.stars}
                >
                  <b>{`${stars}★`}</b>
                  <span className="quiet">{shared.states[state]}</span>
                  {waiting > 0 && <span className="quiet">{texts.waiting(waiting)}</span>}
                </Link>
              ))}
            </nav>
            {open && <Open key={open.stars} shop={shop} template={open} edits={may(person, "manage")} />}
          </>
        );
      }}
    </Loaded>
  );
}
