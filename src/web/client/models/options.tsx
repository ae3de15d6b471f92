import { Checkbox, NativeSelect, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { isEqual, pickBy } from "es-toolkit";
import { useState } from "react";
import { APIS, OPTION_LIMITS, parsePrice } from "../../../domain/models/catalogue.ts";
import type { CatalogueModel, OptionChanges } from "../../api/models/catalogue.ts";
import { Dialog, FormButtons } from "../layout.tsx";
import { api } from "../requests.ts";
import { submitted, Trouble } from "../states.tsx";
import { reloadModels } from "./data.ts";
import { words as all, models } from "./texts.ts";

const { catalogue: words } = all;

type Fields = Record<string, FormDataEntryValue>;

function typedPrice(fields: Fields, { price }: CatalogueModel): OptionChanges["price"] {
  const typed = [fields.input, fields.output].map((text) => `${text}`.trim());
  if (isEqual(typed, [`${price?.input.roubles ?? ""}`, `${price?.output.roubles ?? ""}`])) return undefined;
  if (typed.join("") === "") return null;
  const [input, output] = typed.map(parsePrice);
  if (input === undefined || output === undefined) throw new Error(words.badPrice(OPTION_LIMITS.price));
  return { input, output };
}

/** Only what was changed, since an option that is set no longer follows the provider's list. */
function changesOf(fields: Fields, model: CatalogueModel): OptionChanges {
  const typed = {
    reasoning_off: fields.reasoning_off !== undefined,
    output_cap: Number(fields.output_cap) || null,
    api: APIS.find((one) => one === fields.api) ?? null,
  };
  return { ...pickBy(typed, (value, name) => value !== model[name]), price: typedPrice(fields, model) };
}

export function OptionsDialog({ model: latest, onClose }: { model: CatalogueModel; onClose(): void }) {
  // The fields are compared with what they were filled from, and not with a later reading.
  const [model] = useState(latest);
  const saving = useMutation({
    async mutationFn(fields: Fields) {
      await api.post(`/models/catalogue/${model.key}`, changesOf(fields, model));
      await reloadModels();
    },
    onSuccess: onClose,
  });
  return (
    <Dialog title={model.id} onClose={onClose}>
      <form onSubmit={submitted(saving.mutate)}>
        <Stack gap="sm">
          {(["input", "output"] as const).map((side) => (
            <TextInput
              key={side}
              name={side}
              label={words[side]}
              defaultValue={model.price?.[side].roubles}
              inputMode="decimal"
              autoComplete="off"
            />
          ))}
          <TextInput
            name="output_cap"
            type="number"
            min={1}
            max={OPTION_LIMITS.outputCap}
            label={words.outputCap}
            description={words.aboutCap}
            defaultValue={model.output_cap ?? ""}
          />
          {model.api && <NativeSelect name="api" label="API" data={APIS} defaultValue={model.api} />}
          <Checkbox name="reasoning_off" label={models.catalogue.reasoningOff} defaultChecked={model.reasoning_off} />
          <Trouble error={saving.error} />
          <FormButtons label={words.save} busy={saving.isPending} onCancel={onClose} />
        </Stack>
      </form>
    </Dialog>
  );
}
