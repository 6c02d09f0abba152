/** Takes the files, and shows what they prove. */
import { useErrorBoundary, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { UnreadableFile } from "../../client/fightfile";
import type { Receipt } from "../../client/receipts";
import { readInput } from "./inputs";
import { ReceiptCheck } from "./receipts";
import { Results } from "./Results";
import { type CheckedFight, checkFight, reportOn } from "./verify";

interface Taken {
  name: string;
  fight?: CheckedFight;
  receipts: Receipt[];
  problem?: string;
}

async function take(file: File): Promise<Taken> {
  const { name } = file;
  try {
    const { fight, receipts } = await readInput(file);
    return { name, fight: fight && checkFight(fight), receipts };
  } catch (error) {
    const problem = error instanceof UnreadableFile ? error.message : `it is damaged (${error})`;
    return { name, receipts: [], problem };
  }
}

/** Adds to the files taken so far. A new fight, or an unreadable file, replaces the last fight. */
function together(earlier: Taken[], added: Taken[]): Taken[] {
  const replaces = added.some(({ fight, problem }) => fight || problem);
  const held = ({ receipts }: Taken) => JSON.stringify(receipts);
  const kept = earlier.filter(
    (each) =>
      !each.problem && (each.fight ? !replaces : !added.some((more) => held(more) === held(each))),
  );
  const first = added.find(({ fight }) => fight);
  const problem = "it is a second fight. Check one at a time";
  const surplus = (each: Taken) => each.fight && each !== first;
  return [
    ...kept,
    ...added.map((each) => (surplus(each) ? { name: each.name, receipts: [], problem } : each)),
  ];
}

export function Verifier() {
  const [files, setFiles] = useState<Taken[]>([]);
  const [fingerprint, setFingerprint] = useState("");
  const [busy, setBusy] = useState(0);
  async function add(chosen: FileList | null | undefined) {
    const listed = [...(chosen ?? [])];
    setBusy((count) => count + 1);
    const added = await Promise.all(listed.map(take));
    setFiles((earlier) => together(earlier, added));
    setBusy((count) => count - 1);
  }
  const hovering = useDrops(add);
  const shown = files.find(({ fight }) => fight);
  const receipts = useMemo(() => files.flatMap((each) => each.receipts), [files]);
  return (
    <>
      <h1>Haymaker verifier</h1>
      <p>
        Check a fight's dice for yourself. This page makes no request, and your files stay on this
        device.
      </p>
      <section class={hovering ? "drop hovering" : "drop"} aria-label="Files">
        <p>
          Drop your proof here, from a fight's Audit tab. A <code>.fight</code> file and receipts
          will do too.
        </p>
        <label class="button">
          Choose files
          <input
            type="file"
            multiple
            onChange={({ currentTarget: box }) => {
              add(box.files);
              box.value = "";
            }}
          />
        </label>
        <ul>
          {files.map((file, index) => (
            <Listed
              key={index}
              file={file}
              remove={() => setFiles(files.filter((each) => each !== file))}
            />
          ))}
        </ul>
        <p role="status">
          {busy > 0 ? "Checking…" : receipts.length > 0 && !shown && "Now add the fight itself."}
        </p>
        {shown && (
          <label>
            A fingerprint that you noted during play, if any
            <input
              value={fingerprint}
              spellcheck={false}
              onInput={(event) => setFingerprint(event.currentTarget.value)}
            />
          </label>
        )}
      </section>
      {shown?.fight && (
        <Checked key={shown.fight} fight={shown.fight} {...{ receipts, fingerprint }} />
      )}
    </>
  );
}

function Listed({
  file: { name, fight, receipts, problem },
  remove,
}: {
  file: Taken;
  remove(): void;
}) {
  const held = [
    ...(fight ? ["the fight"] : []),
    ...receipts.map(({ seat }) => `the receipt of ${seat}`),
  ];
  return (
    <li class={problem && "note unchecked"}>
      <p role={problem ? "alert" : undefined}>
        <bdi>{name}</bdi>
        {problem ? ` cannot be read: ${problem}.` : ` holds ${held.join(" and ")}.`}
      </p>
      <button aria-label={`Remove ${name}`} onClick={remove}>
        Remove
      </button>
    </li>
  );
}

function Checked(props: { fight: CheckedFight; receipts: Receipt[]; fingerprint: string }) {
  const [error] = useErrorBoundary();
  if (!error) return <Compared {...props} />;
  return (
    <p class="note unchecked" role="alert">
      This file holds an event of a form that this page cannot follow, so it gives no verdict. Run{" "}
      <code>haymaker verify</code> on it.
    </p>
  );
}

function Compared({ fight, receipts, fingerprint }: Parameters<typeof Checked>[0]) {
  const compared = useMemo(
    () => (receipts.length ? new ReceiptCheck(fight.file, fight.log, receipts) : undefined),
    [fight, receipts],
  );
  return <Results report={reportOn(fight, compared, fingerprint)} />;
}

/** Takes files that are dropped anywhere on the page, and says whether some are over it. */
function useDrops(add: (files?: FileList) => void): boolean {
  const [hovering, setHovering] = useState(false);
  useLayoutEffect(() => {
    function handle(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(event.type === "dragover");
      if (event.type === "drop") add(event.dataTransfer.files);
    }
    const types = ["dragover", "dragleave", "drop"] as const;
    types.forEach((type) => addEventListener(type, handle));
    return () => types.forEach((type) => removeEventListener(type, handle));
  });
  return hovering;
}
