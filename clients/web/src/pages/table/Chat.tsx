import { toastError } from "../components/Toasts";
import { useDraft } from "../context/drafts";
import { useFight } from "../context/fight";

export function Chat() {
  const { client } = useFight();
  const [typed, setTyped] = useDraft("chat", "");
  function say(event: SubmitEvent) {
    event.preventDefault();
    // The box is emptied at once, so a second press has nothing to send.
    setTyped((text) => {
      if (text.trim()) client.send({ type: "chat", text: text.trim() }).catch(giveBack(text));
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
