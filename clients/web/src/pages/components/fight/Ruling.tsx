import type { ComponentChildren, ComponentProps } from "preact";
import type { Wire } from "../../../client";
import { type Fight, useFight } from "../../context/fight";
import type { Field, Values } from "../forms/fields";
import { Form } from "../forms/Form";
import { toast } from "../Toasts";

export const REASON: Field = { name: "reason", label: "Reason, for the log", wide: true };

const MOST_TOLD = 3;

/** Sends a command and says what was done, since the GM's panel hides the log. */
export async function rule({ client }: Fight, command: Wire.Command, id?: string): Promise<void> {
  const head = await client.send(command, id);
  const first = client.history.events.findLast((each) => each.seq <= head && each.command);
  const each =
    first?.type === "group_ruled" && client.history.between(first.seq, first.seq + first.count);
  const told = each && each.length <= MOST_TOLD ? each : [first];
  toast(told.map((event) => event?.narration).join(" ") || "Done.");
}

interface Props {
  type: Wire.Command["type"];
  submit: ComponentProps<typeof Form>["submit"];
  fields?: Field[];
  danger?: boolean;
  draft?: string;
  onDone?(form: HTMLFormElement): void;
  /** Gives the command's fields, where they are not just the form's. */
  shape?(values: Values, form: HTMLFormElement): Values;
  children?: ComponentChildren;
}

/** Draws a form that sends one command. The server checks it, and the form shows any refusal. */
export function Ruling({ type, shape = (values) => values, onDone, ...form }: Props) {
  const fight = useFight();
  return (
    <Form
      {...form}
      onSubmit={async (values, element, id) => {
        await rule(fight, { type, ...shape(values, element) } as Wire.Command, id);
        onDone?.(element);
      }}
    />
  );
}
