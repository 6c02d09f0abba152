/** Shows what must not be missed, whichever view is open. */
import type { Notice } from "../../client";
import { FaultBanner, ProofButton } from "../audit/Evidence";
import { CurrentWarnings } from "../gm/Warnings";
import { isMyTurn, useFight } from "../context/fight";
import { useNextFight } from "../components/fight/useNextFight";
import { addressOf } from "../navigation";
import { awaitsRuling, RulingBanner } from "../table/Adjudication";

interface Props {
  notices: Notice[];
  dismiss(notice: Notice): void;
  toTable?(view: "table"): void;
}

export function Banners({ notices, dismiss, toTable }: Props) {
  const fight = useFight();
  const { client, state } = fight;
  const next = useNextFight();
  const calling = toTable && client.responsive && isMyTurn(fight);
  return (
    <div class="banners">
      <FaultBanner />
      {fight.rules.version !== state.rules_version && (
        <div class="note warn" role="status">
          <p>
            This server lacks version {state.rules_version} of {fight.rules.title}, so this fight
            can be read but not played.
          </p>
        </div>
      )}
      {client.connection === "reconnecting" && (
        <div class="note warn floating" role="alert">
          <p>
            The connection is lost, so this may be out of date. Trying again… If the server has
            moved to another address, ask the GM for your link again.
          </p>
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
          {["receipt", "reused"].includes(notice.kind) && <ProofButton />}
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
      {fight.campaign && fight.finished && !next && !toTable && (
        <div class="note">
          <p>
            The party's next fight will be in{" "}
            <a href={addressOf(fight.campaign) + location.hash}>its campaign</a>.
          </p>
        </div>
      )}
      {next && (
        <div class="note">
          <p>
            The party has gone on to <a href={`/fights/${next}${location.hash}`}>its next fight</a>.
          </p>
        </div>
      )}
      {calling && awaitsRuling(fight.prompt) && <RulingBanner toTable={toTable} />}
      {calling && !awaitsRuling(fight.prompt) && (
        <div class="note good floating" role="status">
          <p>It is your turn.</p>
          <button onClick={() => toTable("table")}>Back to the table</button>
        </div>
      )}
    </div>
  );
}
