/** Offers the GM's tools for the campaign as a whole. */
import { useState } from "preact/hooks";
import type { Wire } from "../../client";
import { ActionButton } from "../components/actions";
import { Confirm } from "../components/Confirm";
import { Fold } from "../components/Fold";
import { type Field, readFields } from "../components/forms/fields";
import { Form, MoreFields } from "../components/forms/Form";
import { useLoaded } from "../components/hooks";
import { download } from "../components/sharing";
import { toast } from "../components/Toasts";
import { useCampaign } from "../context/campaign";
import { addressOf, navigate } from "../navigation";
import { storage } from "../storage";

export function CampaignTools() {
  const { id, api, title, runs, took } = useCampaign();
  const save = async (fights: boolean) => download(`${id}.campaign`, await api.export({ fights }));
  async function carryOn() {
    const next = await api.carryOn();
    storage.carryLinks(id, next.id, ["gm", "spectator", ...Object.keys(next.seats)]);
    navigate(addressOf(next.id) + location.hash);
  }
  return (
    <>
      {runs && (
        <Fold title="Rename">
          <Form
            fields={[{ name: "title", label: "Title", required: true, wide: true, initial: title }]}
            submit="Save the title"
            onSubmit={async (values) => took(await api.rename(String(values.title)))}
          />
        </Fold>
      )}
      {runs && (
        <Fold title="Webhook for new fights">
          <Webhook />
        </Fold>
      )}
      <Fold title="Export">
        <p>The file holds hidden sheets, but no links. A host can import it, on any server.</p>
        <div class="row">
          <ActionButton onPress={() => save(true)}>Save it with its fights</ActionButton>
          <ActionButton onPress={() => save(false)}>Save the party alone</ActionButton>
        </div>
      </Fold>
      <Fold title="Carry on in a new campaign">
        <p>
          For a new season, or once this one's record is full. The characters and everyone's links
          go on. This one can then be read, but not changed.
        </p>
        <Confirm label="Carry on" warning="Those who have retired stay here." onConfirm={carryOn} />
      </Fold>
    </>
  );
}

function Webhook() {
  const { api, seats } = useCampaign();
  const [changes, setChanges] = useState(0);
  const isSet = useLoaded(api.links, changes).value?.webhook;
  const mentions = Object.entries({ gm: "GM", ...seats }).map(([name, label]): Field => ({
    name,
    label,
  }));
  const hint = "Such as a Discord channel's. The host must allow it";
  function done(said: string) {
    setChanges(changes + 1);
    toast(said);
  }
  return (
    <>
      <p>
        {isSet ? "Each new fight starts with this campaign's webhook." : "None is set."} A fight
        that is under way keeps its own.
      </p>
      <Form
        fields={[{ name: "url", label: "Address", required: true, wide: true, hint }]}
        submit="Set the webhook"
        onSubmit={async ({ url }, form) => {
          const webhook = { url, mentions: readFields(form, mentions, "mentions.") };
          await api.setWebhook(webhook as Wire.Webhook);
          done("The webhook is set.");
        }}
      >
        <MoreFields title="Discord user ids to mention" fields={mentions} prefix="mentions." />
      </Form>
      {isSet && (
        <ActionButton
          onPress={() => api.removeWebhook().then(() => done("The webhook is removed."))}
        >
          Remove it
        </ActionButton>
      )}
    </>
  );
}
