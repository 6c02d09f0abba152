/** Shows the links of a fight or a campaign, and replaces or revokes them. */
import { useState } from "preact/hooks";
import type { Wire } from "../../client";
import { pathOf, storage, tokenOf } from "../storage";
import { ActionButton } from "./actions";
import { Confirm } from "./Confirm";
import { Copyable, QrCode } from "./sharing";

const LOOPBACK = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;

/** Gives the links that this browser knows, as they start now. */
export function useKnownLinks(id: string, base: string | undefined) {
  const stored = storage.links(id);
  const rebased = (link: string) => (base ? `${base}${pathOf(id)}#${tokenOf(link)}` : link);
  const known = new Map([...stored].map(([seat, link]) => [seat, rebased(link)]));
  // The GM's own link is remembered with this page's address, which need not be the players'.
  const outdated = [...stored].find(([seat, link]) => seat !== "gm" && link !== rebased(link));
  return {
    known,
    formerBase: outdated?.[1].split(pathOf(id))[0],
    keep: () => void (outdated && storage.remember(id, Object.fromEntries(known))),
  };
}

export function LinkWarnings({ known, formerBase }: ReturnType<typeof useKnownLinks>) {
  return (
    <>
      {formerBase && (
        <p class="note warn">
          <span>
            The server's address has changed, so links that start with <code>{formerBase}</code> may
            no longer reach it. Send everyone their link again from here: the seats are the same.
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
    </>
  );
}

interface Props {
  id: string;
  api: { issueLink(seat: string): Promise<Wire.Link>; revokeLink(seat: string): Promise<unknown> };
  seat: string;
  name?: string;
  link?: string;
  works: boolean;
  online?: boolean;
  changed(): void;
}

const ROLES = new Map([
  ["invite", "New players"],
  ["spectator", "Spectators"],
  ["gm", "The GM"],
]);

export function SeatLink({ id, api, seat, name: given, link, works, online, changed }: Props) {
  const [open, setOpen] = useState<"code" | "tools">();
  const name = ROLES.get(seat) ?? given ?? seat;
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
        {seat !== "gm" && online && <small class="runner online">online</small>}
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
