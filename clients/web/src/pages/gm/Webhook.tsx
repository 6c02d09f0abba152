import type { Wire } from "../../client";
import { seatName, useFight } from "../context/fight";
import { choicesOf, type Field, readFields } from "../components/forms/fields";
import { Form, MoreFields } from "../components/forms/Form";
import { ActionButton } from "../components/actions";
import { toast } from "../components/Toasts";

const FIELDS: Field[] = [
  {
    name: "url",
    label: "Address",
    required: true,
    wide: true,
    hint: "It gets a post whenever play passes to a person. The host must allow it",
  },
  { name: "format", label: "Format", choices: choicesOf(["discord", "json"]) },
];

export function Webhook() {
  const { api, state } = useFight();
  const seats = ["gm", ...Object.keys(state.seats)];
  const mentions = seats.map((seat): Field => ({ name: seat, label: seatName(state, seat) }));
  return (
    <>
      <Form
        fields={FIELDS}
        submit="Set the webhook"
        onSubmit={async (values, form) => {
          const webhook = { ...values, mentions: readFields(form, mentions, "mentions.") };
          await api.setWebhook(webhook as unknown as Wire.Webhook);
          toast("The webhook is set.");
        }}
      >
        <MoreFields title="Discord user ids to mention" fields={mentions} prefix="mentions." />
      </Form>
      <ActionButton onPress={() => api.removeWebhook().then(() => toast("Posts are off."))}>
        Stop posting
      </ActionButton>
    </>
  );
}
