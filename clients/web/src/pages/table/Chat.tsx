import { toastError } from "../components/Toasts";
import { useDraft } from "../context/drafts";
import { seatName, useFight } from "../context/fight";
import { commandFor } from "./chatCommands";

export function Chat() {
  const fight = useFight();
  const { client, state, isGm } = fight;
  const [to, setTo] = useDraft("whisper to", "");
  const send = async (text: string) => client.send(commandFor(text, to, fight));
  const [typed, setTyped] = useDraft("chat", "");
  function say(event: SubmitEvent) {
    event.preventDefault();
    // The box is emptied at once, so a second press has nothing to send.
    setTyped((text) => {
      if (text.trim()) send(text.trim()).catch(giveBack(text));
      return undefined;
    });
  }
  const giveBack = (text: string) => (error: unknown) => {
    setTyped((now) => now || text);
    toastError(error);
  };
  return (
    <form class={`chat joined${to ? " whispering" : ""}`} onSubmit={say}>
      <select
        aria-label="Who hears it"
        value={to}
        onChange={(event) => setTo(event.currentTarget.value)}
      >
        <option value="">To all</option>
        {(isGm ? Object.keys(state.seats) : ["gm"]).map((seat) => (
          <option key={seat} value={seat}>
            To {seatName(state, seat)}
          </option>
        ))}
      </select>
      <input
        aria-label="Chat"
        placeholder={to ? "Whisper…" : "Say something…"}
        autocomplete="off"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button>Send</button>
    </form>
  );
}
