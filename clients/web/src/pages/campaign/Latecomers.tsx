/** Lets the GM send characters into a fight that is already under way. */
import type { Wire } from "../../client";
import { Dialog } from "../components/Dialog";
import { type Field, readFields } from "../components/forms/fields";
import { Fields, Form } from "../components/forms/Form";
import { toast } from "../components/Toasts";
import { activeIn, freeIn, namesOf, useCampaign } from "../context/campaign";
import { useDraft } from "../context/drafts";

export function Latecomers({ fight }: { fight: Wire.CampaignOuting }) {
  const campaign = useCampaign();
  const [open, setOpen] = useDraft(`latecomers to ${fight.id}`, false);
  // A rewind can take someone off the board whom the fight still holds.
  const held = activeIn(campaign).filter((c) => c.fight === fight.id && !fight.standing?.[c.id]);
  const able = [...held, ...freeIn(campaign).filter(({ id }) => !fight.party.includes(id))];
  if (!campaign.runs || !able.length) return null;
  const who = able.map(({ id, name }): Field => {
    return { name: id, label: name, kind: "switch", initial: able.length === 1 };
  });
  async function send(form: HTMLFormElement) {
    const ticked = readFields(form, who, "who.");
    const party = Object.keys(ticked).filter((id) => ticked[id]);
    if (!party.length) throw new Error("Tick whoever is joining.");
    const changed = await campaign.api.sendIn(fight.id, { party });
    setOpen(undefined);
    campaign.took(changed);
    toast(`Now in ${fight.title}: ${namesOf(campaign, party)}.`);
  }
  return (
    <div>
      <button aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Add a latecomer<span class="unseen"> to {fight.title}</span>
      </button>
      {open && (
        <Dialog title={`Join ${fight.title}`} onClose={() => setOpen(undefined)}>
          <Form submit="Send them in" onSubmit={(_, form) => send(form)}>
            <p class="note">They join the party as they are now, and take its results.</p>
            <fieldset class="entrant">
              <legend>Who joins</legend>
              <Fields fields={who} prefix="who." />
            </fieldset>
          </Form>
        </Dialog>
      )}
    </div>
  );
}
