/** Shows how far the check of a long log has got, in place of what needs the whole of it. */
import type { ComponentChildren } from "preact";
import type { FightClient } from "../../../client";
import { useFight } from "../../context/fight";

export const percentChecked = ({ checked, history }: FightClient) =>
  `${Math.floor((100 * checked) / Math.max(1, history.head.seq))}%`;

export function OnceChecked({ children }: { children: ComponentChildren }) {
  const { client } = useFight();
  if (!client.checking) return <>{children}</>;
  return (
    <p class="note">
      <label>
        This needs the whole log, which this page is still checking: {percentChecked(client)}{" "}
        <progress value={client.checked} max={client.history.head.seq} />
      </label>
    </p>
  );
}
