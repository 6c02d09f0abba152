import { useState } from "preact/hooks";
import { Dialog } from "../components/Dialog";
import { Problem } from "../components/Frame";
import { useLoaded } from "../components/hooks";
import { LinkWarnings, SeatLink, useKnownLinks } from "../components/SeatLinks";
import { useCampaign } from "../context/campaign";

export function CampaignLinks({ onClose }: { onClose(): void }) {
  const { id, api, seats } = useCampaign();
  const [changes, setChanges] = useState(0);
  const { value: working, error } = useLoaded(api.links, changes);
  const links = useKnownLinks(id, working?.base);
  return (
    <Dialog
      title="Invite the party"
      onClose={() => {
        links.keep();
        onClose();
      }}
    >
      <p>
        Send each player their own link, once. It opens their character and every fight in the
        campaign, and replacing or revoking it here does so in all of them.
      </p>
      <LinkWarnings {...links} />
      <Problem error={error} />
      {[...Object.keys(seats), "spectator", "gm"].map((seat) => (
        <SeatLink
          key={seat}
          {...{ id, api, seat }}
          name={seats[seat]}
          link={links.known.get(seat)}
          works={working?.seats.includes(seat) ?? true}
          changed={() => setChanges(changes + 1)}
        />
      ))}
      <button class="primary" onClick={(event) => event.currentTarget.closest("dialog")?.close()}>
        To the campaign
      </button>
    </Dialog>
  );
}
