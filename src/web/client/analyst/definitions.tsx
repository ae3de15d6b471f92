import { NativeSelect, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { Definition } from "../../api/analyst/definitions.ts";
import { useReport } from "../reports/use-report.ts";
import { api } from "../requests.ts";
import { Loaded, Trouble } from "../states.tsx";
import { own } from "./texts.ts";

function Field({ definition, reload }: { definition: Definition; reload(): Promise<unknown> }) {
  const { choice, title, options, option, saved_by, seen } = definition;
  const saving = useMutation({
    mutationFn: (chosen: string) => api.post(`/analyst/definitions/${choice}`, { option: chosen || null, seen }),
    onSettled: reload,
  });
  return (
    <div>
      <NativeSelect
        label={title}
        description={saved_by}
        inputWrapperOrder={["label", "input", "description"]}
        data={[{ value: "", label: own.undecided }, ...options.map((one) => ({ value: one.option, label: one.label }))]}
        value={saving.isPending ? saving.variables : (option ?? "")}
        onChange={(event) => saving.isPending || saving.mutate(event.target.value)}
      />
      <Trouble error={saving.error} />
    </div>
  );
}

export function Definitions() {
  const found = useReport<{ items: Definition[] }>("/analyst/definitions");
  return (
    <>
      <Text size="sm" c="dimmed">
        {own.definitions}
      </Text>
      <Loaded query={found}>
        {({ items }) => (
          <div className="report-columns">
            {items.map((definition) => (
              <Field key={definition.choice} definition={definition} reload={found.refetch} />
            ))}
          </div>
        )}
      </Loaded>
    </>
  );
}
