import { useState } from "preact/hooks";
import { seatName, useFight } from "../context/fight";
import { addressOf } from "../navigation";
import { storage } from "../storage";
import { Dialog } from "../components/Dialog";
import { Problem } from "../components/Frame";
import { useLoaded } from "../components/hooks";
import { LinkWarnings, SeatLink, useKnownLinks } from "../components/SeatLinks";
import { CreationWarnings } from "./Warnings";

export function LinksDialog({ onClose }: { onClose(): void }) {
  const { id, api, state, client, campaign } = useFight();
  const [changes, setChanges] = useState(0);
  const { value: working, error } = useLoaded(api.links, changes);
  const links = useKnownLinks(id, working?.base);
  const shared = working?.shared ?? [];
  const seats = [
    ...(state.status === "lobby" ? ["invite"] : []),
    ...Object.keys(state.seats),
    "spectator",
    "gm",
  ].filter((seat) => (working || !campaign) && !shared.includes(seat));
  return (
    <Dialog
      title="Invite the table"
      onClose={() => {
        storage.forgetCreationWarnings(id);
        links.keep();
        onClose();
      }}
    >
      <CreationWarnings />
      {shared.length > 0 && (
        <p>
          The party's links are those of{" "}
          {campaign ? (
            <a href={`${addressOf(campaign)}?new${location.hash}`}>the campaign</a>
          ) : (
            "the campaign"
          )}
          , and already open this fight.
        </p>
      )}
      {seats.length > 0 && (
        <p>Send each player their own link: whoever holds it holds that seat.</p>
      )}
      {seats.length > 0 && <LinkWarnings {...links} />}
      <Problem error={error} />
      {seats.map((seat) => (
        <SeatLink
          key={seat}
          {...{ id, api, seat }}
          name={seatName(state, seat)}
          link={links.known.get(seat)}
          works={working?.seats.includes(seat) ?? true}
          online={!!client.presence[seat]}
          changed={() => setChanges(changes + 1)}
        />
      ))}
      <button class="primary" onClick={(event) => event.currentTarget.closest("dialog")?.close()}>
        To the table
      </button>
    </Dialog>
  );
}
