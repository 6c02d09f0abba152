/** Asks for the rest of an answer: its hex, its description or its real dice. */
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Wire } from "../../client";
import { fightersOf, type Hex, useFight } from "../context/fight";
import type { Field } from "../components/forms/fields";
import { Form } from "../components/forms/Form";
import { bearing, distance, keyOf, neighbours } from "../components/fight/board/hexes";
import { featuresOf, toCells } from "../components/map/cells";
import { type ChoiceState, hexesOf } from "./useChoice";

interface Props {
  prompt: Wire.Prompt;
  option: Wire.Option;
  choice: ChoiceState;
}

export function Details({ prompt, option, choice }: Props) {
  const { state } = useFight();
  const { draft, amend, send, question } = choice;
  const { needs, allows } = option;
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.querySelector("input")?.focus({ preventScroll: true }), []);

  const from = state.fighters[prompt.fighter ?? ""]?.at ?? [0, 0];
  const hexes = [...(hexesOf(option) ?? [])].sort((a, b) => distance(from, a) - distance(from, b));
  const cells = toCells(featuresOf(state.options));
  function describe(hex: Hex): string {
    const beside = fightersOf(state).filter(
      (other) => other.id !== prompt.fighter && !other.out && distance(other.at, hex) === 1,
    );
    const near = beside.length ? `, next to ${beside.map((each) => each.name).join(" and ")}` : "";
    const landmark = [hex, ...neighbours(hex)]
      .map((at) => cells.get(keyOf(at))?.label)
      .find(Boolean);
    const by = landmark ? ` (${landmark})` : "";
    return `${distance(from, hex)} ${bearing(from, hex)}${by}${near} [${keyOf(hex)}]`;
  }

  const dice = Array.from({ length: needs?.faces?.count ?? 0 }, (_, index): Field => {
    const max = needs?.faces?.sides;
    // The highest face of a real d10 is printed as 0, and that of a d100 as 00.
    const min = max === 10 || max === 100 ? 0 : 1;
    const read = (text: string) => Number(text) || max;
    const label = `Die ${index + 1} (d${max})`;
    return { name: `die${index}`, label, kind: "integer", min, max, read, required: true };
  });
  const fields = [...dice];
  if (needs?.text || allows?.text) {
    fields.push({ name: "text", label: "What do you do?", required: needs?.text, wide: true });
  }
  return (
    <div class="details" ref={box}>
      <Form
        fields={fields}
        submit={option.label}
        draft={`${question} ${option.id}`}
        onSubmit={(values) =>
          send(option, {
            hex: draft.hex,
            text: values.text as string | undefined,
            faces: dice.length ? dice.map(({ name }) => values[name] as number) : undefined,
          })
        }
      >
        {hexes.length > 0 && (
          <label class="field">
            Where to? Pick a marked hex on the board, or here
            <select
              required={!!needs?.hex}
              value={draft.hex ? keyOf(draft.hex) : ""}
              onChange={({ currentTarget: { value } }) =>
                amend({ hex: hexes.find((hex) => keyOf(hex) === value) })
              }
            >
              <option value="">{needs?.hex ? "Choose a hex" : "Wherever the rules put me"}</option>
              {hexes.map((hex) => (
                <option key={keyOf(hex)} value={keyOf(hex)}>
                  {describe(hex)}
                </option>
              ))}
            </select>
          </label>
        )}
      </Form>
      <button class="back" onClick={() => amend({ option: undefined, hex: undefined })}>
        Back
      </button>
    </div>
  );
}
