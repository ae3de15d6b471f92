// What a setup has found in the shop, and the drafts that it has written.

import { Button, Group, Loader, Text } from "@mantine/core";
import { useState } from "react";
import type { ShopSetup } from "../../../api/shops/setup.ts";
import { Panel } from "../../layout.tsx";
import { language } from "../../texts.ts";
import { workingStep } from "../data.ts";
import { Note } from "../parts.tsx";
import { SampleReply } from "../sample-reply.tsx";
import { Rights } from "../token.tsx";
import { setupWords, tokens, words } from "../words.ts";
import { Retry } from "./token-step.tsx";

const { connect } = words;
/** Few enough to leave the choice of a mode within reach. */
const SHOWN_AT_FIRST = 3;

export function Accepted({ setup: { access, seller } }: { setup: ShopSetup }) {
  if (!access) return null;
  return (
    <Panel title={seller ? connect.seller(seller) : tokens.accepted}>
      <Rights access={access} />
    </Panel>
  );
}

export function Found({ setup: { found } }: { setup: ShopSetup }) {
  if (!found) return null;
  return (
    <Panel title={connect.found}>
      <dl className="shop-counts">
        {(["reviews", "questions", "bare_ratings"] as const).map((kind) => (
          <div key={kind}>
            <dt className="quiet">{connect.counts[kind]}</dt>
            <dd>{found[kind].toLocaleString(language)}</dd>
          </div>
        ))}
      </dl>
      {found.commented > 0 && (
        <p className="quiet">{setupWords.backlog.commented(found.commented.toLocaleString(language))}</p>
      )}
      {found.uncounted.length > 0 && <Note>{found.uncounted.join("\n")}</Note>}
    </Panel>
  );
}

export function Trial({ setup }: { setup: ShopSetup }) {
  const [showsAll, setShowsAll] = useState(false);
  const { no_trial, trial } = setup;
  if (no_trial === "unread") return <Retry setup={setup} why={setupWords.noTrial.unread} />;
  if (no_trial) return <Note>{{ ...setupWords.noTrial, ...connect.noTrial }[no_trial]}</Note>;
  const shown = [...trial.entries()].slice(0, showsAll ? undefined : SHOWN_AT_FIRST);
  return (
    <Panel title={connect.trial} hint={connect.aboutTrial}>
      {shown.map(([number, { product, ...sample }]) => (
        <SampleReply key={number} title={product} {...sample} />
      ))}
      {shown.length < trial.length && (
        <Button variant="default" onClick={() => setShowsAll(true)}>
          {connect.showAll(trial.length)}
        </Button>
      )}
    </Panel>
  );
}

export function Progress({ setup }: { setup: ShopSetup }) {
  const { step, trial } = setup;
  const written = trial.filter((draft) => draft.written).length;
  return (
    <>
      <Accepted setup={setup} />
      <Found setup={setup} />
      <Group className="panel" role="status" wrap="nowrap">
        <Loader size="sm" />
        <div>
          <Text fw={600}>
            {connect.working[workingStep(setup) ?? "surveying"]}{" "}
            {step === "drafting" && connect.written(written, trial.length)}
          </Text>
          <p className="quiet">{connect.mayLeave}</p>
        </div>
      </Group>
    </>
  );
}
