import { percentChecked } from "../components/fight/Checking";
import { TopBar } from "../components/Frame";
import { addressOf } from "../navigation";
import { capital } from "../wording";
import { isMyTurn, seatName, useFight } from "../context/fight";

export const VIEWS = ["table", "replay", "audit"] as const;
export type ViewName = (typeof VIEWS)[number];

const CONNECTIONS = {
  connecting: "Connecting…",
  live: "Live",
  silent: "No answer…",
  reconnecting: "Reconnecting…",
  closed: "Stopped",
};

export function Header({ shown, show }: { shown: ViewName; show(name: ViewName): void }) {
  const fight = useFight();
  const { state, seat, rules, client, isGm, plays, readOnly, showLinks } = fight;
  // On a phone the prompt can be below the fold.
  const wanted = client.responsive && isMyTurn(fight);
  const connection =
    client.connection === "live" && !client.responsive ? "silent" : client.connection;
  const role = readOnly
    ? "Imported"
    : plays
      ? `You are ${isGm ? "the " : ""}${seatName(state, seat)}`
      : "Watching";
  return (
    <TopBar>
      <div class="heading">
        <h1>{state.title}</h1>
        <small>
          {wanted ? <b>● Your turn</b> : rules.title} · {role}
        </small>
      </div>
      {client.checking && (
        <small class="checking" title="You can play. You will witness the dice once this is done.">
          Log checked: {percentChecked(client)}
        </small>
      )}
      <nav class="tabs" aria-label="This fight">
        {VIEWS.map((name) => (
          <a
            key={name}
            href={`?view=${name}${location.hash}`}
            aria-current={name === shown && "page"}
            onClick={(event) => {
              if (event.ctrlKey || event.metaKey) return;
              event.preventDefault();
              show(name);
            }}
          >
            {capital(name)}
          </a>
        ))}
        {fight.campaign && <a href={addressOf(fight.campaign) + location.hash}>Party</a>}
      </nav>
      {isGm && (
        <button class="invite" onClick={showLinks}>
          Invite
        </button>
      )}
      <span class={`connection ${connection}`} role="status" aria-label="Connection">
        {CONNECTIONS[connection]}
      </span>
    </TopBar>
  );
}
