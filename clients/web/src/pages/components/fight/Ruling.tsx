import type { ComponentChildren } from "preact";
import type { Wire } from "../../../client";
import { type Fight, useFight } from "../../context/fight";
import type { Field, Values } from "../forms/fields";
import { Form } from "../forms/Form";
import { toast } from "../Toasts";

export const REASON: Field = { name: "reason", label: "Reason, for the log", wide: true };

/** The log is out of sight while the GM's panel is open, so this says what was done. */
export async function rule({ client }: Fight, command: Wire.Command): Promise<void> {
  const head = await client.send(command);
  const first = client.history.events.findLast((each) => each.seq <= head && each.command);
  toast(first?.narration ?? "Done.");
}

interface Props {
  type: Wire.Command["type"];
  submit: string;
  fields?: Field[];
  danger?: boolean;
  /** The command's fields, where they are not just the form's. */
  shape?(values: Values, form: HTMLFormElement): Values;
  children?: ComponentChildren;
}

/** A form that sends one command. The server checks it, and a refusal shows under the form. */
export function Ruling({ type, shape = (values) => values, ...form }: Props) {
  const fight = useFight();
  return (
    <Form
      {...form}
      onSubmit={(values, element) =>
        rule(fight, { type, ...shape(values, element) } as Wire.Command)
      }
    />
  );
}
