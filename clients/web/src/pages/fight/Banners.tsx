/** Shows what must not be missed, whichever view is open. */
import type { Notice } from "../../client";
import { saveReceipt } from "../audit/Evidence";
import { receipts } from "../storage";
import { CurrentWarnings } from "../gm/Warnings";
import { sentence } from "../wording";
import { isMyTurn, useFight } from "../context/fight";

interface Props {
  notices: Notice[];
  dismiss(notice: Notice): void;
  toTable?(view: "table"): void;
}

export function Banners({ notices, dismiss, toTable }: Props) {
  const fight = useFight();
  const { client, state } = fight;
  const { fault, receipt } = client;
  return (
    <div class="banners">
      {fault && (
        <div class="note bad" role="alert">
          <p>
            <strong>✕ Verification failed.</strong> {sentence(fault.message)}{" "}
            {client.connection === "closed" && "This page has stopped following the fight."}
          </p>
          {receipt && <button onClick={() => saveReceipt(receipt)}>Save my receipt</button>}
          {receipt && fault.check === "receipt" && (
            <button
              onClick={() => {
                saveReceipt(receipt);
                receipts.setAside(receipt);
                location.reload();
              }}
            >
              Save it, and accept the server's version
            </button>
          )}
        </div>
      )}
      {client.connection === "reconnecting" && (
        <div class="note warn floating" role="alert">
          <p>The connection is lost, so this may be out of date. Trying again…</p>
          <button onClick={() => client.retryNow()}>Try now</button>
        </div>
      )}
      {client.connection === "live" && !client.responsive && (
        <div class="note warn floating" role="status">
          <p>The server is not answering. What you send will wait, and take effect once.</p>
        </div>
      )}
      {notices.map((notice) => (
        <div class="note warn" role="alert" key={notice.kind}>
          <p>{notice.message}</p>
          <button onClick={() => dismiss(notice)}>Dismiss</button>
        </div>
      ))}
      {fight.isGm && fight.plays && <CurrentWarnings />}
      {fight.seat === "invite" && state.status !== "lobby" && (
        <div class="note">
          <p>
            The fight has begun, so the invitation only lets you watch. If you joined from another
            browser, open your own link, or ask the GM for it.
          </p>
        </div>
      )}
      {state.next && (
        <div class="note">
          <p>
            The party has gone on to{" "}
            <a href={`/fights/${state.next}${location.hash}`}>its next fight</a>.
          </p>
        </div>
      )}
      {toTable && client.responsive && isMyTurn(fight) && (
        <div class="note good floating" role="status">
          <p>It is your turn.</p>
          <button onClick={() => toTable("table")}>Back to the table</button>
        </div>
      )}
    </div>
  );
}
