import { useEffect, useMemo, useState } from "preact/hooks";
import { Api, isSeated, type Wire } from "../../client";
import { Notice, TopBar } from "../components/Frame";
import { useLoaded, useTitle } from "../components/hooks";
import { awaits, type Campaign, CampaignContext } from "../context/campaign";
import { DraftScope } from "../context/drafts";
import { addressOf } from "../navigation";
import { storage } from "../storage";
import { messageOf } from "../wording";
import { CampaignLinks } from "./CampaignLinks";
import { CampaignTools } from "./CampaignTools";
import { FightsUnderWay, PastFights } from "./Fights";
import { History } from "./History";
import { Party } from "./Party";
import { isFinal, useCampaignView } from "./useCampaignView";

export function CampaignPage({ id, token }: { id: string; token?: string }) {
  const site = useMemo(() => new Api(location.origin, token), [token]);
  const api = useMemo(() => site.campaign(id), [site, id]);
  const { view, error, show } = useCampaignView(api);
  const rules = useRules(site, view, !error);
  const [linking, setLinking] = useState(new URLSearchParams(location.search).has("new"));
  useEffect(() => history.replaceState(null, "", location.pathname + location.hash), []);
  useRemembered(id, token, view);
  const wanted = view?.fights.some((fight) => awaits(view, fight));
  useTitle(view ? `${wanted ? "● Your turn · " : ""}${view.title} · Haymaker` : "Haymaker");

  if (isFinal(error)) {
    return (
      <Notice title="This campaign cannot be opened">
        <p role="alert">{messageOf(error)}</p>
      </Notice>
    );
  }
  if (!view || !rules) {
    return (
      <Notice title="Opening the campaign…">
        <p role="status">Waiting for the server. This page keeps trying by itself.</p>
      </Notice>
    );
  }
  const isGm = view.seat === "gm";
  function took(changed: Wire.ChangedCampaign) {
    storage.remember(id, changed.links.seats);
    if (Object.keys(changed.links.seats).length) setLinking(true);
    show(changed);
  }
  const campaign: Campaign = { ...view, api, rules, isGm, runs: isGm && !view.next, took };
  const role = isGm ? "the GM" : view.seats[view.seat];
  return (
    <CampaignContext.Provider value={campaign}>
      <DraftScope name={`${id} ${view.seat}`}>
        <TopBar>
          <div class="heading">
            <h1>{view.title}</h1>
            <small>
              {rules.title} campaign · {isSeated(view.seat) ? `You are ${role}` : "Watching"}
            </small>
          </div>
          {isGm && <button onClick={() => setLinking(true)}>Invite</button>}
        </TopBar>
        <main class="campaign stack">
          {!!error && (
            <div class="note warn floating" role="alert">
              <p>The server is not answering, so this may be out of date. Trying again…</p>
            </div>
          )}
          {view.next && (
            <div class="note">
              <p>
                The party has carried on in{" "}
                <a href={addressOf(view.next) + location.hash}>a new campaign</a>.
              </p>
            </div>
          )}
          <FightsUnderWay />
          <Party />
          <PastFights />
          <section class="card padded" aria-label="More">
            <History />
            {isGm && <CampaignTools />}
          </section>
        </main>
        {linking && isGm && <CampaignLinks onClose={() => setLinking(false)} />}
      </DraftScope>
    </CampaignContext.Provider>
  );
}

/** Loads the newest version of its rules, or what stands in for them on a server that lacks them. */
function useRules(site: Api, view: Wire.CampaignView | undefined, reachable: boolean) {
  const [rules, setRules] = useState<Wire.RuleSetDescription>();
  useLoaded(
    async () => {
      if (!view || rules) return;
      setRules(await site.ruleset(view.ruleset, view.rules_version, { nearest: true }));
    },
    rules ?? (reachable && view),
  );
  return rules;
}

function useRemembered(id: string, token: string | undefined, view?: Wire.CampaignView): void {
  const [seat, title] = [view?.seat, view?.title];
  const fights = view?.fights.map((fight) => fight.id).join(" ");
  useEffect(() => {
    if (!seat || !token) return;
    // The host key also opens a campaign, and must never end up among links that get shared.
    const own = token !== storage.hostKey();
    const link = `${location.origin}${addressOf(id)}#${token}`;
    const fresh = own && !storage.links(id).get(seat)?.endsWith(token);
    storage.remember(id, fresh ? { [seat]: link } : {}, title);
    // A post's link has no token, so one that has been replaced must not be the one that is found.
    const known = storage.fights();
    for (const fight of own && fights ? fights.split(" ") : []) {
      if (known[fight]?.links[seat]?.endsWith(token) === false)
        storage.carryLinks(id, fight, [seat]);
    }
  }, [id, token, seat, title, fights]);
}
