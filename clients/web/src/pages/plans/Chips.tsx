import type { Choice } from "../components/forms/fields";

interface Props {
  label: string;
  choices: Choice[];
  picked: string[];
  onPick(choice: string): void;
}

export function Chips({ label, choices, picked, onPick }: Props) {
  return (
    <div class="chips" role="group" aria-label={label}>
      <small>{label}</small>
      {choices.map(([choice, text]) => (
        <button
          key={choice}
          class="chip"
          aria-pressed={picked.includes(choice)}
          onClick={() => onPick(choice)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}
