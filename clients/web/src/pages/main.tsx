import { render } from "preact";
import { FightPage } from "./fight/FightPage";
import { HomePage } from "./home/HomePage";
import { memory } from "./memory";
import { Toasts } from "./parts/Toasts";

const fight = /^\/fights\/([^/]+)/.exec(location.pathname)?.[1];
const secret = location.hash.slice(1);

// Another link to the same page differs only in its fragment, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());

if (!fight && secret) history.replaceState(null, "", "/");

render(
  <>
    {fight ? (
      <FightPage id={fight} token={secret || memory.bestToken(fight) || memory.hostKey()} />
    ) : (
      <HomePage offeredKey={secret} />
    )}
    <Toasts />
  </>,
  document.getElementById("page") ?? document.body,
);
