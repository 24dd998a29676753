import type { VNode } from 'preact';

export type Choice = [value: string, text: string];

interface SelectProps {
  label: string;
  value: string | undefined;
  choices: Choice[];
  /** The text of the choice that stands for no value. */
  blank?: string;
  onPick(value: string | undefined): void;
}

export function Select({ label, value = '', choices, blank, onPick }: SelectProps): VNode {
  const all: Choice[] = blank === undefined ? choices : [['', blank], ...choices];
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onPick(event.currentTarget.value || undefined)}>
        {all.map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
