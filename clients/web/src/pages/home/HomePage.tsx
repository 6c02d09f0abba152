import { useMemo, useState } from "preact/hooks";
import { Api, Refusal } from "../../client";
import { Form } from "../components/forms/Form";
import { isCampaign, isRunKey, storage } from "../storage";
import { Problem, TopBar } from "../components/Frame";
import { useLoaded } from "../components/hooks";
import { Panel } from "../components/Panel";
import { when } from "../wording";
import { Archive } from "./Archive";
import { Campaigns } from "./Campaigns";
import { NewFight } from "./NewFight";
import { addressOf } from "../navigation";

/** Checks a key with the server, and remembers it only if it is taken. */
async function admit(key: string): Promise<void> {
  await new Api(location.origin, key).list({ limit: 1 }).catch((error) => {
    if (!isUnauthorized(error) || isRunKey(key)) throw error;
    throw new Error("The server does not know that key. Use the one that it printed at its start");
  });
  storage.setHostKey(key);
}

const isUnauthorized = (error: unknown) =>
  error instanceof Refusal && error.code === "unauthorized";

export function HomePage({ offeredKey }: { offeredKey: string }) {
  const [key, setKey] = useState(offeredKey || storage.hostKey());
  const site = useMemo(() => new Api(location.origin, key), [key]);
  const { value, error, loading } = useLoaded(async () => {
    if (!key) return undefined;
    const admitted = admit(key).catch(async (error) => {
      // A key for one run has expired with a restart, but this browser may know the lasting one.
      const lasting = storage.lastingHostKey();
      if (!isUnauthorized(error) || !lasting) throw error;
      await admit(lasting).catch(() => Promise.reject(error));
      setKey(lasting);
    });
    const [rules, made] = await Promise.all([site.rulesets(), site.encounters(), admitted]);
    return { ...rules, ...made };
  }, key);
  const hosting = !loading && value;
  function forget() {
    storage.setHostKey(undefined);
    setKey(undefined);
  }
  return (
    <>
      <TopBar>
        {hosting && (
          <button class="quiet last" onClick={forget}>
            Forget the host key
          </button>
        )}
      </TopBar>
      <main class={key && !error ? "home stack" : "home narrow stack"}>
        <div class="hero">
          <h1>{key && !error ? "Start a fight" : "Tabletop combat, with dice you can prove"}</h1>
          <p>Players need only a link. Each browser checks every roll for itself.</p>
          {hosting && (
            <button
              onClick={() => document.querySelector("[aria-label=Campaigns]")?.scrollIntoView()}
            >
              Campaigns and the archive ↓
            </button>
          )}
        </div>
        {hosting && <NewFight site={site} {...hosting} />}
        {hosting && <Campaigns site={site} rulesets={hosting.rulesets} />}
        {hosting && <Archive site={site} rulesets={hosting.rulesets} />}
        {!loading && !hosting && (
          <>
            <Visited />
            <Panel title="Here to run a fight?">
              <Problem error={error} />
              <Form
                submit="Unlock"
                fields={[
                  {
                    name: "key",
                    label: "Host key",
                    kind: "password",
                    hint: "The server prints it when it starts. A creator key also works",
                    required: true,
                    wide: true,
                  },
                ]}
                onSubmit={async (values) => {
                  const given = String(values.key).replace(/.*#/, "");
                  await admit(given);
                  if (given === key) location.reload();
                  else setKey(given);
                }}
              />
            </Panel>
          </>
        )}
      </main>
    </>
  );
}

function Visited() {
  const known = Object.entries(storage.fights())
    .filter(([id]) => storage.bestToken(id))
    .sort(([, a], [, b]) => b.seen - a.seen);
  return (
    <Panel title={known.length ? "Your fights" : "Here to play?"}>
      {!known.length && <p>Ask your GM for your link, and open it. There is no account to make.</p>}
      {known.length > 0 && (
        <ul class="rows">
          {known.map(([id, { title, seen }]) => (
            <li key={id}>
              <a href={addressOf(id)}>{title ?? id}</a>
              <small>
                {isCampaign(id) && "Campaign · "}
                {when(seen)}
              </small>
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}
