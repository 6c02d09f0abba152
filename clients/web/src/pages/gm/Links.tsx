import { useState } from "preact/hooks";
import { seatName, useFight } from "../context/fight";
import { storage, tokenOf } from "../storage";
import { Confirm } from "../components/Confirm";
import { Dialog } from "../components/Dialog";
import { Problem } from "../components/Frame";
import { useLoaded } from "../components/hooks";
import { Copyable, QrCode } from "../components/sharing";
import { ActionButton } from "../components/actions";
import { CreationWarnings } from "./Warnings";

const LOOPBACK = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;

export function LinksDialog({ onClose }: { onClose(): void }) {
  const { id, api, state } = useFight();
  const [changes, setChanges] = useState(0);
  const { value: working, error } = useLoaded(api.links, changes);
  const seats = [
    ...(state.status === "lobby" ? ["invite"] : []),
    ...Object.keys(state.seats),
    "spectator",
    "gm",
  ];
  const stored = storage.links(id);
  const rebased = (link: string) =>
    working ? `${working.base}/fights/${id}#${tokenOf(link)}` : link;
  const known = new Map([...stored].map(([seat, link]) => [seat, rebased(link)]));
  // The GM's own link is remembered with this page's address, which need not be the players'.
  const outdated = [...stored].find(([seat, link]) => seat !== "gm" && link !== rebased(link));
  return (
    <Dialog
      title="Invite the table"
      onClose={() => {
        storage.forgetCreationWarnings(id);
        if (outdated) storage.remember(id, Object.fromEntries(known));
        onClose();
      }}
    >
      <CreationWarnings />
      <p>Send each player their own link: whoever holds it holds that seat.</p>
      {outdated && (
        <p class="note warn">
          <span>
            The server's address has changed, so links that start with{" "}
            <code>{outdated[1].split("/fights/")[0]}</code> may no longer reach it. Send everyone
            their link again from here: the seats are the same.
          </span>
        </p>
      )}
      {[...known.values()].some((link) => LOOPBACK.test(link)) && (
        <p class="note warn">
          <span>
            These links work on this computer only. For phones on your network, start the server
            with <code>haymaker serve --share</code>.
          </span>
        </p>
      )}
      <Problem error={error} />
      {seats.map((seat) => (
        <SeatLink
          key={seat}
          seat={seat}
          link={known.get(seat)}
          works={working?.seats.includes(seat) ?? true}
          changed={() => setChanges(changes + 1)}
        />
      ))}
      <button class="primary" onClick={(event) => event.currentTarget.closest("dialog")?.close()}>
        To the table
      </button>
    </Dialog>
  );
}

interface Props {
  seat: string;
  link?: string;
  works: boolean;
  changed(): void;
}

const ROLES = new Map([
  ["invite", "New players"],
  ["spectator", "Spectators"],
  ["gm", "The GM"],
]);

function SeatLink({ seat, link, works, changed }: Props) {
  const { id, api, state, client } = useFight();
  const [open, setOpen] = useState<"code" | "tools">();
  const name = ROLES.get(seat) ?? seatName(state, seat);
  const shown = works ? link : undefined;
  async function issue() {
    const issued = await api.issueLink(seat);
    storage.remember(id, { [seat]: issued.link });
    if (seat === "gm") location.replace(`#${tokenOf(issued.link)}`);
    changed();
  }
  async function revoke() {
    await api.revokeLink(seat);
    storage.remember(id, { [seat]: undefined });
    changed();
  }
  const toggle = (part: typeof open, label: string) => (
    <button
      class="quiet"
      aria-expanded={open === part}
      onClick={() => setOpen(open === part ? undefined : part)}
    >
      {label}
    </button>
  );
  return (
    <div class="seat-link" role="group" aria-label={name}>
      <div class="row">
        <h3>{name}</h3>
        {seat === "gm" && <small>keep it to yourself</small>}
        {seat !== "gm" && client.presence[seat] && <small class="runner online">online</small>}
        <span class="last">
          {shown && toggle("code", "QR code")}
          {works && toggle("tools", "Change")}
        </span>
      </div>
      {shown && <Copyable label={`Link for ${name}`} text={shown} />}
      {works && !link && (
        <small>This browser was not given that link. Change makes a new one.</small>
      )}
      {!works && <ActionButton onPress={issue}>Make a link</ActionButton>}
      {shown && open === "code" && <QrCode label={name} text={shown} />}
      {works && open === "tools" && (
        <div class="row">
          <Confirm label="Make a new link" warning="The old one stops working." onConfirm={issue} />
          {seat !== "gm" && (
            <Confirm label="Revoke it" warning="Its holder is shut out." onConfirm={revoke} />
          )}
        </div>
      )}
    </div>
  );
}
