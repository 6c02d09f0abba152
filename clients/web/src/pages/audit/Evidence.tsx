/** What this browser has checked for itself, and the evidence that it keeps. */
import { type FightClient, fingerprint, type Receipt, type Wire } from "../../client";
import { useFight } from "../context/fight";
import { Panel } from "../components/Panel";
import { Copyable, download } from "../components/sharing";
import { ExportButton } from "../components/fight/ExportButton";
import { counted } from "../wording";
import { Checks, Verdict } from "./Checks";

export function saveReceipt(receipt: Receipt): void {
  const contents = new Blob([JSON.stringify(receipt, null, 2)], { type: "application/json" });
  download(`${receipt.fight}-${receipt.seat}-receipt.json`, contents);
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
    receipt: "nothing that this browser saw earlier has changed",
  };
  const judged = Object.entries(passes).map(([check, detail]): [string, Wire.Check] => {
    if (fault?.check === check) return [check, { verdict: "fail", detail: fault.message }];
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
      <Panel title="Checked in this browser" aside={<Verdict verdict={fault ? "fail" : "pass"} />}>
        <Checks checks={ownChecks(client)} />
      </Panel>
      <Panel title="Your evidence">
        <p>Everyone who holds the same history has the same fingerprint.</p>
        <Copyable label="Fingerprint" text={fingerprint(client.history.head)} />
        <div class="row">
          {receipt && <button onClick={() => saveReceipt(receipt)}>Download my receipt</button>}
          <ExportButton format="fight" label="Download the fight" />
        </div>
        <small>
          The host serves this page. To rely on nobody, open these in{" "}
          <a href="/haymaker-verify.html" download="haymaker-verify.html">
            haymaker-verify.html
          </a>
          , whose hash is in Haymaker's docs, or run{" "}
          <code>
            haymaker verify {id}.fight --against {id}-{receipt?.seat}-receipt.json
          </code>
        </small>
      </Panel>
    </>
  );
}
