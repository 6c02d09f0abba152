/** Shows what this browser has checked for itself, and the evidence that it keeps. */
import { type Fault, type FightClient, fingerprint, type Receipt, type Wire } from "../../client";
import { useFight } from "../context/fight";
import { Panel } from "../components/Panel";
import { Copyable, download } from "../components/sharing";
import { ExportButton } from "../components/fight/ExportButton";
import { ActionButton } from "../components/actions";
import { setReceiptAside } from "../storage";
import { counted, sentence } from "../wording";
import { Checks, Verdict } from "./Checks";

function saveReceipt(receipt: Receipt): void {
  const contents = new Blob([JSON.stringify(receipt, null, 2)], { type: "application/json" });
  download(`${receipt.fight}-${receipt.seat}-receipt.json`, contents);
}

const verdictOn = (fault: Fault) => (fault.proved ? "fail" : "unchecked");

export function ProofButton() {
  const { client, id, seat } = useFight();
  const save = (json: string) =>
    download(`${id}-${seat}-proof.json`, new Blob([json], { type: "application/json" }));
  return <ActionButton onPress={() => client.proof().then(save)}>Download my proof</ActionButton>;
}

function adviceOn({ check, proved }: Fault): string {
  if (check === "receipt") {
    return "Restoring an older backup changes the log too, so save your receipt and ask the host.";
  }
  return proved
    ? "Save your receipt, and show this to the table."
    : "This says nothing against the host. Reload the page to try again.";
}

export function FaultBanner() {
  const { fault, receipt, connection } = useFight().client;
  if (!fault) return null;
  const accept = (kept: Receipt) => {
    saveReceipt(kept);
    setReceiptAside(kept);
    location.reload();
  };
  return (
    <div class={`note ${fault.proved ? "bad" : "warn"}`} role="alert">
      <p>
        <strong>{fault.proved ? "✕ Proved wrong." : "? Cannot tell."}</strong>{" "}
        {sentence(fault.message)} {adviceOn(fault)}{" "}
        {connection === "closed" && "This page has stopped following the fight."}
      </p>
      {receipt && <button onClick={() => saveReceipt(receipt)}>Save my receipt</button>}
      {receipt && fault.check === "receipt" && (
        <button onClick={() => accept(receipt)}>Save it, and accept the server's version</button>
      )}
    </div>
  );
}

function ownChecks(client: FightClient): Record<string, Wire.Check> {
  const { fault, history, receipt, proofs, ended } = client;
  const signed = receipt?.heads.at(-1)?.seq;
  const signer = client.view?.readOnly ? "the imported file's own key" : "the server";
  const drawn = [...proofs].filter(([, { draw }]) => draw);
  const own = drawn.filter(([seq]) => client.sawThrough(seq));
  const passes = {
    log: `each of ${counted(history.head.seq, "event")} hashes onto the one before`,
    signature: `${signer} has signed this history up to event ${signed}`,
    dice: `${counted(drawn.length, "roll")} worked out again from the draws; your own secret is in ${own.length || "none"}`,
    receipt: `nothing that this browser saw earlier has changed${receipt?.since ? `; its record is complete from event ${receipt.since}` : ""}`,
  };
  const judged = Object.entries(passes).map(([check, detail]): [string, Wire.Check] => {
    if (fault?.check === check)
      return [check, { verdict: verdictOn(fault), detail: fault.message }];
    if (ended) return [check, { verdict: "unchecked", detail: "checking stopped at the fault" }];
    return [check, { verdict: "pass", detail }];
  });
  return Object.fromEntries(judged);
}

export function Evidence() {
  const { client, id } = useFight();
  const { receipt, fault } = client;
  return (
    <>
      <Panel
        title="Checked in this browser"
        aside={<Verdict verdict={fault ? verdictOn(fault) : "pass"} />}
      >
        <Checks checks={ownChecks(client)} />
      </Panel>
      <Panel title="Your evidence">
        <p>Everyone who holds the same history has the same fingerprint.</p>
        <Copyable label="Fingerprint" text={fingerprint(client.history.head)} />
        <div class="row">
          <ProofButton />
          {receipt && <button onClick={() => saveReceipt(receipt)}>Download my receipt</button>}
          <ExportButton format="fight" label="Download the fight" />
        </div>
        <small>
          Your proof holds both the fight and your receipt. A browser may clear its storage after a
          week, so download it when you finish. The host serves this page. To rely on nobody, open
          your proof in{" "}
          <a href="/haymaker-verify.html" download="haymaker-verify.html">
            haymaker-verify.html
          </a>
          , whose hash is in Haymaker's docs, or run{" "}
          <code>
            haymaker verify {id}-{receipt?.seat}-proof.json
          </code>
        </small>
      </Panel>
    </>
  );
}
