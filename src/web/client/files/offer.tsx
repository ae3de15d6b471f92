import { Button, Divider, Group, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { UploadedFile } from "../../api/files/file.ts";
import type { ImportChoices } from "../../api/files/steps.ts";
import { api } from "../requests.ts";
import type { Shops } from "../shop-choice.tsx";
import { Trouble } from "../states.tsx";
import { ShopSelect } from "./parts.tsx";
import { words } from "./texts.ts";
import { useFileStep } from "./use-file.ts";

interface OfferProps {
  file: UploadedFile;
  shops: Shops;
  /** The button that drops the file. */
  cancel?: ReactNode;
}

function Drafting({ file, shops, cancel }: OfferProps) {
  const [shop, setShop] = useState(file.shop);
  const step = useFileStep();
  return (
    <>
      {shops.length > 0 && (
        <ShopSelect
          {...{ label: words.file.voice, description: words.file.aboutVoice, none: words.file.standardVoice }}
          {...{ shops, value: shop, onChange: setShop }}
        />
      )}
      <Trouble error={step.error} />
      <Group gap="xs">
        <Button
          loading={step.isPending}
          onClick={() => step.mutate(() => api.post(`/files/${file.id}/draft`, { shop }))}
        >
          {words.file.start}
        </Button>
        {cancel}
      </Group>
    </>
  );
}

/** Each button that starts an import, with the answer that it gives. */
function answersFor({ asks, kind }: UploadedFile): [string, Omit<ImportChoices, "shop">][] {
  const { skipBad, allSchemes, moreSchemes } = words.salesFiles;
  if (asks === "skip_bad") return [[skipBad, { skip_bad: true }]];
  if (asks !== "all_schemes") return [[kind === "reviews" ? words.file.asHistory : words.file.import, {}]];
  return [
    [allSchemes, { all_schemes: true }],
    [moreSchemes, { all_schemes: false }],
  ];
}

function Importing({ file, shops, cancel }: OfferProps) {
  const offered = shops.filter(({ id }) => file.import_into?.includes(id));
  // Of several shops none is chosen beforehand, since an import into the wrong one is hard to undo.
  const [chosen, setChosen] = useState<number | null>(null);
  const shop = offered.length === 1 ? (offered[0]?.id ?? null) : chosen;
  const step = useFileStep();
  const answers = offered.length > 0 ? answersFor(file) : [];
  return (
    <>
      {offered.length > 0 && (
        <ShopSelect
          label={words.file.into}
          description={file.kind === "reviews" && words.file.aboutHistory}
          none={offered.length > 1 ? words.file.chooseShop : undefined}
          {...{ shops: offered, value: shop, onChange: setChosen }}
        />
      )}
      {offered.length === 0 && file.kind !== "sales" && <p className="caution">{words.file.noShops}</p>}
      {offered.length > 0 && file.asks === "all_schemes" && <Text>{words.salesFiles.askSchemes}</Text>}
      <Trouble error={step.error} />
      <Group gap="xs">
        {answers.map(([label, answer]) => (
          <Button
            key={label}
            variant={cancel && answers.length === 1 ? "filled" : "default"}
            disabled={shop === null || step.isPending}
            onClick={() => step.mutate(() => api.post(`/files/${file.id}/import`, { shop, ...answer }))}
          >
            {label}
          </Button>
        ))}
        {cancel}
      </Group>
    </>
  );
}

/** The choices for a file that has been read. Nothing is paid or stored before one is made. */
export function Offer(props: OfferProps) {
  const { file, shops } = props;
  if (file.estimate_rub === undefined) return <Importing {...props} />;
  return (
    <>
      <Drafting {...props} />
      {Boolean(file.import_into?.length) && (
        <>
          <Divider label={words.file.orHistory} labelPosition="left" mt="xs" />
          <Importing file={file} shops={shops} />
        </>
      )}
    </>
  );
}
