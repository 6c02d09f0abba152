import { type EventOf, isVoided } from "../../client";
import { nameOf, type Fight, useFight } from "../context/fight";
import type { Choice } from "../components/forms/fields";
import { REASON, Ruling } from "../components/fight/Ruling";

const LISTED = 60;

/** The choices that answered a prompt and still stand, latest first. */
function choices({ client, state }: Fight): EventOf<"option_chosen">[] {
  return client.history.events
    .filter((event) => event.type === "option_chosen")
    .filter((event) => event.prompt && !isVoided(event, state.voided))
    .reverse();
}

/** Going back to a bot's or a standing order's prompt would only have it answered again. */
export function lastChoice(fight: Fight): number | undefined {
  const { control } = fight.state;
  const byPerson = ({ how, fighter }: EventOf<"option_chosen">) =>
    how !== "standing_order" && control[fighter ?? ""]?.by !== "bot";
  return choices(fight).find(byPerson)?.prompt ?? undefined;
}

export function Rewind() {
  const fight = useFight();
  const listed = choices(fight)
    .slice(0, LISTED)
    .map(({ prompt, fighter, label }): Choice => [
      `${prompt}`,
      `#${prompt} ${nameOf(fight.state, fighter)}: ${label}`,
    ]);
  if (!listed.length) return <p>Nobody has chosen anything yet.</p>;
  return (
    <Ruling
      type="rewind"
      submit="Rewind"
      fields={[
        {
          name: "prompt",
          label: "To just before",
          choices: listed,
          read: Number,
          wide: true,
          hint: "What is undone stays in the log, struck out. The replay reaches any other moment",
        },
        REASON,
      ]}
    />
  );
}
