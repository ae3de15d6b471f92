import { Button, Group, Text } from "@mantine/core";
import { Redirect } from "wouter";
import { MARKETPLACES, type MarketplaceName } from "../../../../domain/marketplace.ts";
import type { ShopSetup } from "../../../api/shops/setup.ts";
import type { Shop } from "../../../api/shops/status.ts";
import { Confirmed, Page, Panel } from "../../layout.tsx";
import { api } from "../../requests.ts";
import { Loaded, Trouble } from "../../states.tsx";
import { t } from "../../texts.ts";
import { reloadShops, useChange, useSetups } from "../data.ts";
import { marketplaces, setupWords, words } from "../words.ts";
import { BacklogStep, ModeStep } from "./choices.tsx";
import { TokenStep } from "./token-step.tsx";
import { Progress } from "./trial.tsx";

const PLACES: Record<ShopSetup["step"], number> = {
  ...{ token: 1, checking: 1, stuck: 1, no_plan: 1 },
  ...{ surveying: 2, drafting: 2, mode: 2, backlog: 3 },
};

/** The last step's button is gone, so the keyboard goes on from here. */
const takeFocus = (steps: HTMLElement | null) => steps?.focus({ preventScroll: true });

function Steps({ at }: { at: number }) {
  return (
    <ol ref={takeFocus} tabIndex={-1} className="shop-steps" aria-label={words.connect.progress}>
      {words.connect.steps.map((step, place) => (
        <li key={step} data-reached={place <= at} aria-current={place === at ? "step" : undefined}>
          {step}
        </li>
      ))}
    </ol>
  );
}

function MarketplaceStep() {
  const begin = useChange((marketplace: MarketplaceName) => api.post("/setups", { marketplace }));
  return (
    <>
      <Text>{setupWords.welcome}</Text>
      <Panel title={setupWords.whichMarketplace}>
        <div className="shop-marketplaces">
          {MARKETPLACES.map((name) => (
            <button key={name} type="button" data-name={name} onClick={() => begin.isPending || begin.mutate(name)}>
              <b>{marketplaces[name]}</b>
              <span className="shop-about">{words.connect.takes[name]}</span>
            </button>
          ))}
        </div>
        <Trouble error={begin.error} />
        <p className="quiet">{words.connect.filesToo}</p>
      </Panel>
    </>
  );
}

function Cancel({ setup }: { setup: ShopSetup }) {
  const erase = () => api.delete(`/setups/${setup.id}`);
  const leave = useChange(erase);
  if (setup.has_token) {
    const { cancel, confirmCancel, kept } = words.connect;
    return (
      <Group justify="space-between" gap="xs">
        <Confirmed label={cancel} question={confirmCancel} act={() => erase().finally(reloadShops)} />
        <p className="quiet">{kept}</p>
      </Group>
    );
  }
  return (
    <Group>
      <Button variant="default" loading={leave.isPending} onClick={() => leave.mutate()}>
        {setup.shop_id === null ? words.connect.other : words.connect.cancel}
      </Button>
      <Trouble error={leave.error} />
    </Group>
  );
}

function Step({ setup }: { setup: ShopSetup }) {
  if (PLACES[setup.step] === PLACES.token) return <TokenStep setup={setup} />;
  if (setup.step === "mode") return <ModeStep setup={setup} />;
  if (setup.step === "backlog" && setup.found) return <BacklogStep setup={setup} found={setup.found} />;
  return <Progress setup={setup} />;
}

/** The server keeps the setup's state, so a reload, another browser and the bot all go on from the same step. */
export function ConnectPage({ shop }: { shop?: Shop }) {
  const setups = useSetups();
  const setup = setups.data?.find(({ shop_id }) => shop_id === (shop?.id ?? null));
  const at = setup ? PLACES[setup.step] : 0;
  if (shop && setups.data && !setup) return <Redirect to={`/shops/${shop.id}`} replace />;
  const back = shop ? { href: `/shops/${shop.id}`, title: shop.name } : { href: "/shops", title: t.sections.shops };
  return (
    // The key makes each step open scrolled to its top.
    <Page key={at} title={words.connect.title} back={back}>
      <Loaded query={setups}>
        {() => (
          <>
            <Steps at={at} />
            {setup ? <Step setup={setup} /> : <MarketplaceStep />}
            {setup && <Cancel setup={setup} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
