import { render } from "preact";
import { ignoreDoubleClicks } from "./components/actions";
import { CampaignPage } from "./campaign/CampaignPage";
import { FightPage } from "./fight/FightPage";
import { HomePage } from "./home/HomePage";
import { searchForSeat } from "./seatSearch";
import { storage } from "./storage";
import { Toasts } from "./components/Toasts";

const fight = /^\/fights\/([^/]+)/.exec(location.pathname)?.[1];
const campaign = /^\/campaigns\/([^/]+)/.exec(location.pathname)?.[1];
const id = fight ?? campaign;
const secret = location.hash.slice(1);

// Another link to the same page differs only in its fragment, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());

// The host key is kept out of the address, and a remembered token is put into it.
if (!id && secret) history.replaceState(null, "", "/");
const known = id && (secret || storage.bestToken(id));
if (fight && !known) searchForSeat(fight).then(show);
else show(known);

function show(token: string | undefined): void {
  if (token && !secret) history.replaceState(null, "", `#${token}`);
  ignoreDoubleClicks();
  render(
    <>
      {fight ? (
        <FightPage id={fight} token={token || storage.hostKey()} />
      ) : campaign ? (
        <CampaignPage id={campaign} token={token || storage.hostKey()} />
      ) : (
        <HomePage offeredKey={secret} />
      )}
      <Toasts />
    </>,
    document.getElementById("page") ?? document.body,
  );
}
