/** Lets the GM rewind to before any decision, or undo the last one. */
import { useState } from "preact/hooks";
import { Dialog } from "../components/Dialog";
import { OnceChecked } from "../components/fight/Checking";
import { narrated } from "../components/fight/Log";
import { isAutomatic, isRuling, moments } from "../components/fight/moments";
import { REASON, Ruling } from "../components/fight/Ruling";
import { WillUndo } from "../components/fight/WillUndo";
import type { Choice } from "../components/forms/fields";
import { Picker } from "../components/forms/Form";
import { useDraft } from "../context/drafts";
import { useFight } from "../context/fight";

const LISTED = 60;

export const Rewind = () => (
  <OnceChecked>
    <RewindPicker />
  </OnceChecked>
);

function RewindPicker() {
  const all = moments(useFight().client.history.events);
  const [picked, setPicked] = useDraft<number | undefined>("moment", undefined);
  // The default is fixed on opening, so that another's move cannot change what the button does.
  const [latest, setLatest] = useState(all[0]?.prompt);
  const find = (wanted?: number) => all.find(({ prompt }) => prompt === wanted);
  const chosen = find(picked) ?? find(latest) ?? all[0];
  if (!chosen) return <p>Nobody has chosen anything yet.</p>;
  if (!find(latest)) setLatest(chosen.prompt);
  const listed = all.filter((each, index) => index < LISTED || each === chosen);
  return (
    <>
      <Picker
        label="To just before"
        value={`${chosen.prompt}`}
        choices={listed.map(({ prompt, before }): Choice => [`${prompt}`, narrated(before)])}
        onPick={(prompt) => setPicked(Number(prompt))}
      />
      <small>The replay reaches any earlier moment.</small>
      <RewindTo prompt={chosen.prompt} submit="Rewind" onDone={() => setPicked(undefined)} />
    </>
  );
}

export function UndoButton() {
  const { client, finished } = useFight();
  const [asking, setAsking] = useState<{ prompt: number; title: string }>();
  const last = client.checking
    ? undefined
    : moments(client.history.events).find(({ before }) => !isAutomatic(before));
  const what = last && isRuling(last.before) ? "ruling" : "choice";
  const title = finished ? "Reopen the fight" : `Undo last ${what}`;
  return (
    <>
      {last && (
        <button aria-haspopup="dialog" onClick={() => setAsking({ prompt: last.prompt, title })}>
          {title}
        </button>
      )}
      {asking && (
        <Dialog title={asking.title} onClose={() => setAsking(undefined)}>
          <RewindTo prompt={asking.prompt} submit="Undo" onDone={() => setAsking(undefined)} />
        </Dialog>
      )}
    </>
  );
}

function RewindTo({ prompt, ...form }: { prompt: number; submit: string; onDone(): void }) {
  return (
    <Ruling
      {...form}
      danger
      type="rewind"
      fields={[REASON]}
      shape={(rest) => ({ ...rest, prompt })}
    >
      <WillUndo prompt={prompt} />
    </Ruling>
  );
}
