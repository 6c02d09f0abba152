import { Confirm } from "../components/Confirm";
import { addressOf, navigate } from "../navigation";
import { storage } from "../storage";

interface Props {
  of: "fight" | "campaign";
  row: { id: string; title: string };
  api: { issueLink(seat: string): Promise<{ link: string }> };
}

/** Lets the host replace the GM's link, and go in by the new one. */
export function TakeGmSeat({ of, row, api }: Props) {
  async function takeSeat() {
    storage.remember(row.id, { gm: (await api.issueLink("gm")).link }, row.title);
    navigate(addressOf(row.id));
  }
  return (
    <>
      <p>Without the GM's link, this browser opens the {of} as a spectator.</p>
      <Confirm
        label="Take the GM's seat"
        warning="The GM's present link will stop working."
        onConfirm={takeSeat}
      />
    </>
  );
}
