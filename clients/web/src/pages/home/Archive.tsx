import { useState } from "preact/hooks";
import type { Api, Wire } from "../../client";
import { type Choice, type Field, readFields } from "../components/forms/fields";
import { Fields } from "../components/forms/Form";
import { storage } from "../storage";
import { Confirm } from "../components/Confirm";
import { Dialog } from "../components/Dialog";
import { Problem } from "../components/Frame";
import { useLoaded } from "../components/hooks";
import { Panel } from "../components/Panel";
import { ActionButton } from "../components/actions";
import { when } from "../wording";
import { addressOf } from "../navigation";
import { ArchiveRow } from "./ArchiveRow";
import { TakeGmSeat } from "./TakeGmSeat";

interface Props {
  site: Api;
  rulesets: Wire.RuleSetDescription[];
}

const PAGE = 20;
const STATUSES = { "": "Any", live: "In progress", lobby: "In the lobby", finished: "Finished" };

/** Reads a date as a day in the user's time zone, since the server would take it as UTC. */
const dayAt = (time: string) => (day: string) =>
  (day && new Date(`${day}T${time}`).getTime()) || undefined;

const filtersFor = (rulesets: Props["rulesets"]): Field[] => [
  { name: "fighter", label: "Fighter", kind: "search", placeholder: "A name, or the title" },
  {
    name: "ruleset",
    label: "Rules",
    choices: [["", "Any"], ...rulesets.map(({ id, title }): Choice => [id, title])],
  },
  { name: "status", label: "Status", choices: Object.entries(STATUSES) },
  { name: "disputed", label: "Disputes", choices: Object.entries({ "": "Any", true: "Open" }) },
  { name: "since", label: "From", kind: "date", read: dayAt("00:00") },
  { name: "until", label: "To", kind: "date", read: dayAt("23:59:59.999") },
];

export function Archive({ site, rulesets }: Props) {
  const filters = filtersFor(rulesets);
  const [query, setQuery] = useState<Record<string, string>>({});
  const [later, setLater] = useState<{ after: Wire.Listing; pages: Wire.Listing[] }>();
  const [managed, setManaged] = useState<Wire.Row>();
  const { value: first, error } = useLoaded(() => site.list({ ...query, limit: PAGE }), query);
  const more = later && later.after === first ? later.pages : [];
  const rows = [first, ...more].flatMap((page) => page?.fights ?? []);
  const cursor = (more.at(-1) ?? first)?.next;
  const readOn = (after: Wire.Listing, cursor: string) =>
    site
      .list({ ...query, cursor, limit: PAGE })
      .then((page) => setLater({ after, pages: [...more, page] }));
  return (
    <Panel title="The archive">
      <form
        role="search"
        class="filters"
        onSubmit={(event) => event.preventDefault()}
        onInput={(event) => setQuery(readFields(event.currentTarget, filters) as typeof query)}
      >
        <Fields fields={filters} />
      </form>
      <Problem error={error} />
      {first && !rows.length && (
        <p role="status" class="empty">
          {Object.keys(query).length ? "No fight matches." : "Every fight will be kept here."}
        </p>
      )}
      <ul class="rows">
        {rows.map((row) => (
          <ArchiveRow
            key={row.id}
            title={row.title}
            href={addressOf(row.id, row.status === "finished" ? "replay" : "table")}
            details={[
              rulesets.find(({ id }) => id === row.ruleset)?.title,
              when(row.created),
              row.fighters.join(", "),
            ]}
            onManage={() => setManaged(row)}
          >
            <Standing row={row} />
          </ArchiveRow>
        ))}
      </ul>
      {first && cursor && (
        <ActionButton onPress={() => readOn(first, cursor)}>Show older fights</ActionButton>
      )}
      {managed && (
        <Managing
          site={site}
          row={managed}
          onClose={() => {
            setManaged(undefined);
            setQuery({ ...query });
          }}
        />
      )}
    </Panel>
  );
}

function Standing({ row }: { row: Wire.Row }) {
  const { status, round, winner, open_disputes, imported } = row;
  const result = winner === null ? "Drawn" : `Won by ${winner}`;
  return (
    <span class="chips">
      {open_disputes > 0 && <span class="tag warn">Disputed</span>}
      {imported && <span class="tag">Imported</span>}
      <span class={status === "live" && !imported ? "tag good" : "tag"}>
        {{ lobby: "Lobby", live: `Round ${round}`, finished: result }[status]}
      </span>
    </span>
  );
}

function Managing({ site, row, onClose }: { site: Api; row: Wire.Row; onClose(): void }) {
  const api = site.fight(row.id);
  async function remove() {
    await api.delete();
    storage.forget(row.id);
    onClose();
  }
  return (
    <Dialog title={row.title} onClose={onClose}>
      <TakeGmSeat of="fight" row={row} api={api} />
      <Confirm
        label="Delete the fight"
        warning="Its whole log goes, for good."
        onConfirm={remove}
      />
    </Dialog>
  );
}
