import { Alert, Button, Group, Stack, TextInput } from "@mantine/core";
import { PROFILES } from "../../../../domain/marketplace.ts";
import type { ShopSetup } from "../../../api/shops/setup.ts";
import { Panel } from "../../layout.tsx";
import { api } from "../../requests.ts";
import { submitted, Trouble } from "../../states.tsx";
import { useChange } from "../data.ts";
import { Note } from "../parts.tsx";
import { Directions, TokenField } from "../token.tsx";
import { marketplaces, setupWords, tokens, words } from "../words.ts";
import { useFinish } from "./finish.ts";

const { connect } = words;

/** Asks the marketplace again with the token that is kept. */
export function Retry({ setup, why }: { setup: ShopSetup; why: string }) {
  const retry = useChange(() => api.post(`/setups/${setup.id}/retry`));
  return (
    <Note>
      <p role="alert">{why}</p>
      <Group>
        <Button variant="default" loading={retry.isPending} onClick={() => retry.mutate()}>
          {setupWords.tryAgain}
        </Button>
      </Group>
      <Trouble error={retry.error} />
    </Note>
  );
}

function TokenForm({ setup }: { setup: ShopSetup }) {
  const give = useChange(({ token, client_id }: Record<string, unknown>) =>
    api.post(`/setups/${setup.id}/token`, { token: token || undefined, client_id }),
  );
  const { needsClientId } = PROFILES[setup.marketplace].token;
  const isChecking = give.isPending || setup.step === "checking";
  const keyIsKept = needsClientId && setup.has_token && !isChecking;
  return (
    <form onSubmit={submitted(give.mutate)}>
      <Stack gap="sm">
        {needsClientId && (
          <TextInput
            {...{ name: "client_id", label: "Client-Id", inputMode: "numeric", autoComplete: "off", maw: 220 }}
            {...{ required: true, withAsterisk: false, defaultValue: setup.client_id ?? "" }}
          />
        )}
        <TokenField
          label={needsClientId ? connect.key : connect.token}
          description={keyIsKept && connect.keyKept}
          required={!keyIsKept}
        />
        <Trouble error={give.error} />
        {setup.refusal && !give.error && !isChecking && (
          <Alert color="red" p="xs">
            {setup.refusal}
          </Alert>
        )}
        <Group gap="sm">
          <Button type="submit" loading={isChecking}>
            {connect.check}
          </Button>
          <p role="status">{isChecking && connect.working.checking}</p>
        </Group>
      </Stack>
    </form>
  );
}

function FilesOnly({ setup }: { setup: ShopSetup }) {
  const finish = useFinish(setup, "files-only");
  return (
    <Panel title={connect.noToken} hint={connect.aboutFiles}>
      <Group>
        <Button variant="default" loading={finish.isPending} onClick={() => finish.mutate({})}>
          {connect.byFiles}
        </Button>
      </Group>
      <Trouble error={finish.error} />
    </Panel>
  );
}

export function TokenStep({ setup }: { setup: ShopSetup }) {
  return (
    <>
      <Panel title={setupWords.tokenFor(marketplaces[setup.marketplace])}>
        <Directions marketplace={setup.marketplace} />
      </Panel>
      <Panel title={tokens.hint} hint={connect.safe}>
        {setup.step === "stuck" && <Retry setup={setup} why={connect.stuck} />}
        {setup.step === "no_plan" && <Retry setup={setup} why={`${setupWords.noPlan} ${tokens.notes.review_plan}`} />}
        <TokenForm setup={setup} />
      </Panel>
      {setup.shop_id === null && <FilesOnly setup={setup} />}
    </>
  );
}
