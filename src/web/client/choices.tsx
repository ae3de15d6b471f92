import { Radio } from "@mantine/core";
import { useId } from "react";

interface ChoicesProps<Value> {
  label: string;
  options: { value: Value; title: string; about?: string; mark?: string }[];
  /** Short options can stand side by side. */
  across?: boolean;
  value: Value | undefined;
  onChange(value: NoInfer<Value>): void;
}

/** Radio buttons, each in a box that can be pressed anywhere. */
export function Choices<Value extends string>({ label, options, across, value, onChange }: ChoicesProps<Value>) {
  const name = useId();
  return (
    <div className="choices" data-across={across} role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value} htmlFor={`${name}-${option.value}`}>
          <Radio
            id={`${name}-${option.value}`}
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          <span>
            <b>{option.title}</b> {option.mark && <span className="kind">{option.mark}</span>}
            {option.about && <span className="choice-about">{option.about}</span>}
          </span>
        </label>
      ))}
    </div>
  );
}
