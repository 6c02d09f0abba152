/** Sets the fight's webhook, and shows whether its posts get through. */
import { useEffect, useState } from "preact/hooks";
import type { Wire } from "../../client";
import { seatName, useFight } from "../context/fight";
import { type Field, readFields } from "../components/forms/fields";
import { Form, MoreFields } from "../components/forms/Form";
import { ActionButton } from "../components/actions";
import { Problem } from "../components/Frame";
import { useLoaded } from "../components/hooks";
import { toast } from "../components/Toasts";
import { when } from "../wording";

const REFRESH_MS = 4000;

const STATES: Record<Wire.WebhookStatus["state"], [tone: string, said: string]> = {
  off: ["", "No webhook is set."],
  untried: ["", "Nothing has been posted yet."],
  working: ["good", "Posts are getting through."],
  failing: ["warn", "The last post did not get through."],
  stopped: ["bad", "Posts have stopped."],
};

const FIELDS: Field[] = [
  {
    name: "url",
    label: "Address",
    required: true,
    wide: true,
    hint: "In Discord: the channel's settings, Integrations, Webhooks, Copy Webhook URL",
  },
  {
    name: "format",
    label: "Format",
    wide: true,
    choices: [
      ["", "Tell from the address"],
      ["discord", "Discord"],
      ["json", "JSON"],
    ],
  },
];

/** Reads the status again and again, since a post may fail on any node, and logs no event. */
function useStatus(everyMs: number) {
  const { api } = useFight();
  const [asked, setAsked] = useState(0);
  const refresh = () => setAsked((count) => count + 1);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refresh(), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return { ...useLoaded(api.webhook, asked), refresh };
}

export function Webhook() {
  const { api, state } = useFight();
  const { value: status, error, refresh } = useStatus(REFRESH_MS);
  if (!status) return error ? <Problem error={error} /> : <p role="status">Asking the server…</p>;
  const isSet = status.state !== "off";
  if (!isSet && !status.allowed_hosts.length) {
    return (
      <p>
        This server posts nowhere. Its host can allow Discord by starting it with{" "}
        <code>--webhook-hosts discord.com</code>.
      </p>
    );
  }
  const known = new Map(
    Object.entries(status.mentions ?? {}).map(([k, v]) => [k.toLowerCase(), v]),
  );
  const mentions = ["gm", ...Object.keys(state.seats)].map((seat): Field => ({
    name: seat,
    label: seatName(state, seat),
    initial: known.get(seat.toLowerCase()),
    read: readUserId,
  }));
  async function test() {
    const now = await api.testWebhook().finally(refresh);
    toast(now.state === "working" ? "The test post got through." : "The test post failed.");
  }
  return (
    <>
      <Status status={status} />
      {isSet && (
        <div class="row">
          <ActionButton onPress={test}>Send a test post</ActionButton>
          <ActionButton onPress={() => api.removeWebhook().finally(refresh)}>
            Remove it
          </ActionButton>
        </div>
      )}
      <Form
        fields={FIELDS}
        draft="webhook"
        submit={isSet ? "Replace the webhook" : "Set the webhook"}
        onSubmit={async (values, form) => {
          const webhook = { ...values, mentions: readFields(form, mentions, "mentions.") };
          await api.setWebhook(webhook as unknown as Wire.Webhook);
          refresh();
          toast("The webhook is set.");
        }}
      >
        <MoreFields title="Discord user ids to mention" fields={mentions} prefix="mentions." />
      </Form>
    </>
  );
}

function readUserId(text: string): string | undefined {
  const id = text.replace(/^<@!?(\d+)>$/, "$1");
  if (/^\d{0,20}$/.test(id)) return id || undefined;
  throw new Error("give the number from Copy User ID, which Discord's Developer Mode shows");
}

function Status({ status }: { status: Wire.WebhookStatus }) {
  const { state, host, format, link, last_post, last_error } = status;
  const [tone, said] = STATES[state];
  return (
    <div class={`note ${tone} webhook`} role="status" aria-label="The webhook">
      <p>
        <strong>{said}</strong>{" "}
        {host
          ? `It is a ${format === "discord" ? "Discord" : "JSON"} webhook at ${host}.`
          : "With one, a post goes out whenever play passes to a person."}
      </p>
      {last_post && <p>Last post: {when(last_post)}.</p>}
      {last_error && (
        <p>
          Last error, {when(last_error.at)}: {last_error.message}
        </p>
      )}
      {host && <p>{link ? `Posts link to ${link}` : "Set it again to put a link in each post."}</p>}
    </div>
  );
}
