import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Api, type Connection, type FightView, isSeated, Refusal, type Wire } from "../../client";
import { AuditView } from "../audit/AuditView";
import { RollDialog } from "../audit/RollDialog";
import { LinksDialog } from "../gm/Links";
import { storage } from "../storage";
import { OnceChecked } from "../components/fight/Checking";
import { OverDialogContext } from "../components/Dialog";
import { Notice } from "../components/Frame";
import { useLoaded, useTitle } from "../components/hooks";
import { toastError } from "../components/Toasts";
import { ReplayView } from "../replay/ReplayView";
import { awaitsRuling, RulingBanner } from "../table/Adjudication";
import { TableView } from "../table/TableView";
import { messageOf } from "../wording";
import { Banners } from "./Banners";
import { Header, type ViewName, VIEWS } from "./Header";
import { isMyTurn, type Fight, FightContext } from "../context/fight";
import { SinceYouLooked } from "./SinceYouLooked";
import { useClient } from "./useClient";
import { useOwnSeat } from "./useOwnSeat";
import { useRecap } from "./useRecap";
import { useUnreadChat } from "./useUnreadChat";
import { TookEffectContext } from "../components/forms/Form";
import { DraftScope } from "../context/drafts";

const askedView = () => VIEWS.find((name) => name === query().get("view"));
const query = () => new URLSearchParams(location.search);

export function FightPage({ id, token }: { id: string; token?: string }) {
  const { client, notices, dismiss } = useClient(id, token);
  const { view, ended, connection } = client;
  const site = useMemo(() => new Api(location.origin, token), [token]);
  const rules = useRules(site, view, connection);
  const unreadChat = useUnreadChat(client);
  const missed = useRecap(site, id, client, query().has("new"));
  const seekingSeat = useOwnSeat(id, token, client);
  const [shown, setShown] = useState<ViewName>(askedView() ?? "table");
  const [roll, setRoll] = useState<number>();
  const [linking, setLinking] = useState(query().has("new"));
  const stayFor = useSequel(site, view, shown);
  useRemembered(id, token, view);
  useEffect(() => {
    if (query().has("new")) history.replaceState(null, "", location.pathname + location.hash);
    addEventListener("popstate", () => setShown(askedView() ?? "table"));
  }, []);
  const mine = client.responsive && view && isMyTurn(view) ? "● Your turn · " : "";
  useTitle(view ? `${mine}${view.state.title} · Haymaker` : "Haymaker");

  if (!seekingSeat && ended && (!view || ended instanceof Refusal)) {
    return (
      <Notice title="This fight cannot be opened">
        <p role="alert">{messageOf(ended)}</p>
        {!location.hash && ended instanceof Refusal && ended.code === "unauthorized" && (
          <p>
            A link without a token, as in a Discord post, works in a browser where you have opened
            your own link before. Open that here once, or open this page in the browser that you
            play in.
          </p>
        )}
      </Notice>
    );
  }
  if (seekingSeat || !view || !rules) {
    return (
      <Notice title="Joining the table…">
        <p role="status">Waiting for the server. This page keeps trying by itself.</p>
        <p>If the server has moved to another address, ask the GM for your link again.</p>
      </Notice>
    );
  }
  const plays = isSeated(view.seat) && !view.readOnly;
  const fight: Fight = {
    ...view,
    ...{ id, client, rules, plays, stayFor },
    api: site.fight(id),
    isGm: view.seat === "gm",
    act: (command) => client.send(command).catch(toastError),
    showRoll: setRoll,
    showLinks: () => setLinking(true),
  };
  function show(name: ViewName) {
    history.pushState(null, "", `?view=${name}${location.hash}`);
    setShown(name);
  }
  const toTable = shown === "table" ? undefined : show;
  const ruling = client.responsive && isMyTurn(view) && awaitsRuling(view.prompt);
  const tookEffect = (command: string) =>
    client.history.events.some((event) => event.command === command && event.by === view.seat);
  return (
    <FightContext.Provider value={fight}>
      <TookEffectContext.Provider value={tookEffect}>
        <OverDialogContext.Provider value={ruling && <RulingBanner covered toTable={toTable} />}>
          <DraftScope name={`${id} ${view.seat}`}>
            <div class={`fight showing-${shown}`}>
              <Header shown={shown} show={show} />
              <main>
                <Banners {...{ notices, dismiss }} toTable={toTable} />
                {shown === "table" && missed && <SinceYouLooked missed={missed} />}
                {shown === "table" && <TableView unreadChat={unreadChat} />}
                {shown !== "table" && (
                  <OnceChecked>{shown === "replay" ? <ReplayView /> : <AuditView />}</OnceChecked>
                )}
              </main>
            </div>
            {roll && <RollDialog key={roll} seq={roll} onClose={() => setRoll(undefined)} />}
            {linking && fight.isGm && <LinksDialog onClose={() => setLinking(false)} />}
          </DraftScope>
        </OverDialogContext.Provider>
      </TookEffectContext.Provider>
    </FightContext.Provider>
  );
}

/** Loads the description of the fight's own version of its rules, trying at each reconnection. */
function useRules(site: Api, view: FightView | undefined, connection: Connection) {
  const known = useRef<Wire.RuleSetDescription | undefined>(undefined);
  useLoaded(async () => {
    if (!view || known.current) return;
    const { ruleset, rules_version } = view.state;
    known.current = await site.ruleset(ruleset, rules_version, { nearest: true });
  }, `${connection} ${!!view}`);
  return known.current;
}

function useRemembered(id: string, token: string | undefined, view?: FightView): void {
  const [seat, title] = [view?.seat, view?.state.title];
  useEffect(() => {
    if (!seat) return;
    // The host key also opens a fight, and must never end up among links that get shared.
    const fresh =
      token && token !== storage.hostKey() && !storage.links(id).get(seat)?.endsWith(token);
    storage.remember(
      id,
      fresh ? { [seat]: `${location.origin}/fights/${id}#${token}` } : {},
      title,
    );
  }, [id, token, seat, title]);
}

/** Follows the party to its next fight, from a plain link or from a table that is open. */
function useSequel(site: Api, view: FightView | undefined, shown: ViewName): Fight["stayFor"] {
  const next = view?.state.next;
  const held = useRef<Promise<unknown>>(Promise.resolve());
  const previous = useRef(next);
  useEffect(() => {
    const justSet = previous.current !== undefined && previous.current !== next;
    previous.current = next;
    if (!next || shown !== "table" || (askedView() && !justSet)) return;
    const to = `/fights/${next}${location.hash}`;
    held.current
      .then(() => site.fight(next).read())
      .then(() => location.replace(to))
      // Someone who is not in the party stays here.
      .catch(() => undefined);
  }, [site, next, shown]);
  return (work) => {
    held.current = work.catch(() => undefined);
    return work;
  };
}
