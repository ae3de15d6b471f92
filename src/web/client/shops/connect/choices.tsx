// The two choices that end a setup: the mode, and then the backlog.

import { Button, Group } from "@mantine/core";
import { useSessionStorage } from "@mantine/hooks";
import { useState } from "react";
import type { BacklogChoice } from "../../../../domain/setup/backlog.ts";
import { MODES, type Mode } from "../../../../domain/shops.ts";
import type { ShopSetup } from "../../../api/shops/setup.ts";
import { Choices } from "../../choices.tsx";
import { Panel } from "../../layout.tsx";
import { api } from "../../requests.ts";
import { Trouble } from "../../states.tsx";
import { useChange } from "../data.ts";
import { aboutMode, Note } from "../parts.tsx";
import { setupWords, voiceWords, words } from "../words.ts";
import { useFinish } from "./finish.ts";
import { Accepted, Found, Trial } from "./trial.tsx";

const { connect } = words;

const useModeChoice = ({ id }: ShopSetup) => useChange((mode?: Mode) => api.post(`/setups/${id}/mode`, { mode }));

export function ModeStep({ setup }: { setup: ShopSetup }) {
  const [mode, setMode] = useSessionStorage<Mode>({ key: `otklik.setup.${setup.id}`, defaultValue: "review" });
  const choose = useModeChoice(setup);
  const { trial, access } = setup;
  const { title, share, advice, draftsOnly } = setupWords.mode;
  const options = MODES.map((value) => {
    const out = trial.filter(({ goes_out_in }) => goes_out_in.includes(value)).length;
    const hasShare = value !== "review" && access?.can_publish && trial.length > 0;
    const about = hasShare ? `${aboutMode(value)} ${share(out, trial.length)}` : aboutMode(value);
    return { value, title: voiceWords.mode.names[value], about, mark: value === "review" ? connect.advised : "" };
  });
  return (
    <>
      <Accepted setup={setup} />
      <Found setup={setup} />
      <Trial setup={setup} />
      <Panel title={title} hint={`${voiceWords.mode.clean} ${advice}`}>
        <Choices label={title} options={options} value={mode} onChange={setMode} />
        {!access?.can_publish && <Note>{draftsOnly}</Note>}
        <Trouble error={choose.error} />
        <Group>
          <Button loading={choose.isPending} onClick={() => choose.mutate(mode)}>
            {connect.next}
          </Button>
        </Group>
      </Panel>
    </>
  );
}

export function BacklogStep({ setup, found }: { setup: ShopSetup; found: NonNullable<ShopSetup["found"]> }) {
  const { backlog: texts, mode: modeTexts } = setupWords;
  const { mode = "review", access } = setup;
  const isEmpty = found.choices.length === 0;
  // Nothing is chosen at first, so that a second press of the last step's button spends and publishes nothing.
  const [chosen, setChosen] = useState<BacklogChoice>();
  const backlog = isEmpty ? "none" : chosen;
  const finish = useFinish(setup, "finish");
  const goBack = useModeChoice(setup);
  const options: { value: BacklogChoice; title: string; about: string }[] = [
    ...found.choices.map(({ backlog: value, size, cost }) => ({
      value,
      title: `${texts[value]}: ${size}`,
      about: connect.costs(cost),
    })),
    { value: "none", title: texts.none, about: connect.aboutNone },
  ];
  const effect = mode !== "review" && access?.can_publish ? connect.goesOut : connect.waits;
  return (
    <>
      {(!isEmpty || found.commented > 0) && <Found setup={setup} />}
      <Panel
        title={isEmpty ? texts.empty : connect.backlog}
        hint={`${modeTexts.chosen(voiceWords.mode.names[mode])} ${isEmpty ? texts.onlyNew : effect}`}
      >
        {!isEmpty && <Choices label={connect.backlog} options={options} value={chosen} onChange={setChosen} />}
        {!isEmpty && <p className="quiet">{found.budget}</p>}
        {found.over_budget && <Note>{connect.overBudget}</Note>}
        <Trouble error={finish.error ?? goBack.error} />
        <Group gap="xs">
          <Button
            disabled={!backlog}
            loading={finish.isPending}
            onClick={() => finish.mutate({ backlog, seen: found.seen })}
          >
            {texts.connect}
          </Button>
          <Button variant="default" loading={goBack.isPending} onClick={() => goBack.mutate(undefined)}>
            {connect.back}
          </Button>
        </Group>
      </Panel>
    </>
  );
}
