/** Holds what every part of a fight's page needs to know. */
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Api, FightClient, FightView, Wire } from "../../client";

export type Fighter = Wire.State["fighters"][string];
export type Hex = [number, number];

export interface Fight extends FightView {
  id: string;
  client: FightClient;
  api: ReturnType<Api["fight"]>;
  rules: Wire.RuleSetDescription;
  isGm: boolean;
  /** The viewer has a seat, at a fight that can still be written to. */
  plays: boolean;
  /** Sends a command, and shows any refusal. */
  act(command: Wire.Command): Promise<unknown>;
  showRoll(seq: number): void;
  showLinks(): void;
  /** Keeps the page from following `state.next` until this is done. */
  stayFor<T>(work: Promise<T>): Promise<T>;
}

export const FightContext = createContext<Fight | undefined>(undefined);

export function useFight(): Fight {
  const fight = useContext(FightContext);
  if (!fight) throw new Error("This belongs inside a fight's page");
  return fight;
}

export const fightersOf = (state: Wire.State): Fighter[] => Object.values(state.fighters);

export const nameOf = (state: Wire.State, fighter?: string | null) =>
  fighter ? (state.fighters[fighter]?.name ?? fighter) : "The GM";

export const seatName = (state: Wire.State, seat?: string | null) =>
  seat === "gm" ? "GM" : (state.seats[seat ?? ""]?.name ?? seat ?? "");

/** Tells whether a prompt for this fighter is the seat's own, rather than one the GM may step in on. */
export function runs({ state, seat }: FightView, fighter: string | null): boolean {
  if (fighter === null) return seat === "gm";
  const control = state.control[fighter];
  return control?.by === "gm" ? seat === "gm" : control?.seat === seat;
}

export const isMyTurn = (view: FightView) =>
  !!view.prompt &&
  !view.prompt.planned &&
  !view.readOnly &&
  view.state.paused_at === null &&
  runs(view, view.prompt.fighter);

export const resultOf = ({ winner, fighters }: Wire.State) =>
  winner === null ? "A draw" : `Victory for ${fighters[winner]?.name ?? winner}`;

/** Lists those whom the open draw waits for, which may include one who has left. */
export function silentWitnesses({ client, draw, state }: Fight): { id: number; seat: string }[] {
  return (draw?.waiting_for ?? []).flatMap((id) => {
    const enlisted = client.history.at(id);
    if (enlisted?.type === "witness_enlisted") return [{ id, seat: enlisted.seat }];
    return state.witnesses.filter((each) => each.id === id);
  });
}
