import type { Wire } from "../../client";
import { toastError } from "../components/Toasts";
import { useDraft } from "../context/drafts";
import { useFight } from "../context/fight";

/** Takes `/roll 2d6+1 climb` for a free roll, as other tables' chat boxes do. */
function commandFor(text: string): Wire.Command {
  const dice = text.match(/^\/r(?:oll)?\s+(.*)/i)?.[1];
  return dice ? { type: "roll", dice } : { type: "chat", text };
}

export function Chat() {
  const { client } = useFight();
  const [typed, setTyped] = useDraft("chat", "");
  function say(event: SubmitEvent) {
    event.preventDefault();
    // The box is emptied at once, so a second press has nothing to send.
    setTyped((text) => {
      if (text.trim()) client.send(commandFor(text.trim())).catch(giveBack(text));
      return undefined;
    });
  }
  const giveBack = (text: string) => (error: unknown) => {
    setTyped((now) => now || text);
    toastError(error);
  };
  return (
    <form class="chat joined" onSubmit={say}>
      <input
        aria-label="Chat"
        placeholder="Say something…"
        autocomplete="off"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button>Send</button>
    </form>
  );
}
