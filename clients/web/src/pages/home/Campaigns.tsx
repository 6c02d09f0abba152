/** Lists a host's campaigns, and makes new ones. */
import { useState } from "preact/hooks";
import type { Api, Wire } from "../../client";
import { ActionButton } from "../components/actions";
import { Confirm } from "../components/Confirm";
import { Dialog } from "../components/Dialog";
import { useEntrants } from "../components/forms/entrants";
import type { Choice } from "../components/forms/fields";
import { Form, Picker } from "../components/forms/Form";
import { RosterButton } from "../components/forms/RosterButton";
import { Problem } from "../components/Frame";
import { useLoaded } from "../components/hooks";
import { Panel } from "../components/Panel";
import { DraftScope, useDiscardDrafts, useDraft } from "../context/drafts";
import { addressOf, openCampaign } from "../navigation";
import { sendOnce } from "../retries";
import { storage } from "../storage";
import { when } from "../wording";
import { ArchiveRow } from "./ArchiveRow";
import { TakeGmSeat } from "./TakeGmSeat";

interface Props {
  site: Api;
  rulesets: Wire.RuleSetDescription[];
}

const PAGE = 10;
const NEW = "A new campaign";

export function Campaigns({ site, rulesets }: Props) {
  const [making, setMaking] = useDraft("making a campaign", false);
  const discardDrafts = useDiscardDrafts();
  const [changes, setChanges] = useState(0);
  const [later, setLater] = useState<Wire.CampaignListing[]>([]);
  const [managed, setManaged] = useState<Wire.CampaignRow>();
  const { value: first, error } = useLoaded(() => site.campaigns({ limit: PAGE }), changes);
  const rows = [first, ...later].flatMap((page) => page?.campaigns ?? []);
  const cursor = (later.at(-1) ?? first)?.next;
  async function create(campaign: Wire.NewCampaign) {
    const made = await sendOnce("campaign", (key) => site.createCampaign(campaign, key));
    setMaking(undefined);
    discardDrafts(NEW);
    openCampaign(made);
  }
  function stopManaging() {
    setManaged(undefined);
    setLater([]);
    setChanges(changes + 1);
  }
  const make = (
    <button aria-haspopup="dialog" onClick={() => setMaking(true)}>
      New campaign
    </button>
  );
  return (
    <Panel title="Campaigns" aside={make}>
      <Problem error={error} />
      {first && !rows.length && (
        <p class="empty">
          A campaign keeps a party from fight to fight, and each player needs only one link.
        </p>
      )}
      <ul class="rows">
        {rows.map((row) => (
          <ArchiveRow
            key={row.id}
            title={row.title}
            href={addressOf(row.id)}
            details={[
              rulesets.find(({ id }) => id === row.ruleset)?.title,
              when(row.updated),
              row.characters.join(", "),
            ]}
            onManage={() => setManaged(row)}
          />
        ))}
      </ul>
      {cursor && (
        <ActionButton
          onPress={async () => setLater([...later, await site.campaigns({ cursor, limit: PAGE })])}
        >
          Show older campaigns
        </ActionButton>
      )}
      {making && (
        <Dialog title={NEW} onClose={() => setMaking(undefined)}>
          <NewCampaign {...{ site, rulesets, create }} />
        </Dialog>
      )}
      {managed && <Managing site={site} row={managed} onClose={stopManaging} />}
    </Panel>
  );
}

type Creating = { create(campaign: Wire.NewCampaign): Promise<void> };

function NewCampaign({ site, rulesets, create }: Props & Creating) {
  const [ruleset, setRuleset] = useDraft("rules", rulesets[0]?.id);
  const rules = rulesets.find(({ id }) => id === ruleset) ?? rulesets[0];
  const choices = rulesets.map(({ id, title }): Choice => [id, title]);
  return (
    <>
      <Picker label="Rules" value={rules?.id} choices={choices} onPick={setRuleset} />
      {rules && (
        <DraftScope name={rules.id}>
          <Characters {...{ site, rules, create }} />
        </DraftScope>
      )}
    </>
  );
}

function Characters(props: Creating & { site: Api; rules: Wire.RuleSetDescription }) {
  const { site, rules, create } = props;
  const entrants = useEntrants(rules, [{}], "character");
  return (
    <Form
      fields={[{ name: "title", label: "Title", wide: true }]}
      submit="Create the campaign"
      onSubmit={(values, form) =>
        create({ ...values, ruleset: rules.id, characters: entrants.read(form) })
      }
    >
      <RosterButton
        read={(file, name) => site.readEncounter(file, name, rules.id)}
        onRead={({ fighters = [] }, file, form) => entrants.merge(form, fighters, file)}
      />
      {entrants.list}
    </Form>
  );
}

function Managing({ site, row, onClose }: { site: Api; row: Wire.CampaignRow; onClose(): void }) {
  const api = site.campaign(row.id);
  async function remove(fights: boolean) {
    await api.delete({ fights });
    storage.forget(row.id);
    // The archive below may be listing those fights.
    if (fights) location.reload();
    else onClose();
  }
  return (
    <Dialog title={row.title} onClose={onClose}>
      <TakeGmSeat of="campaign" row={row} api={api} />
      <Confirm
        label="Delete the campaign"
        warning="Its characters and links go for good. Its fights stay in the archive."
        onConfirm={() => remove(false)}
      />
      <Confirm
        label="Delete it with its fights"
        warning="Its characters, its links and all its fights go for good."
        onConfirm={() => remove(true)}
      />
    </Dialog>
  );
}
