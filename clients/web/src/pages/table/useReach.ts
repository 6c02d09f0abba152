/** Loads what the asked fighter's weapons can reach, and holds the one that the board shows. */
import type { Wire } from "../../client";
import { weaponsOf } from "../components/fight/Arms";
import { useLoaded } from "../components/hooks";
import { useDraft } from "../context/drafts";
import { useFight } from "../context/fight";

export function useReach(prompt: Wire.Prompt | null) {
  const { api, state } = useFight();
  const fighter = prompt?.kind === "turn" ? state.fighters[prompt.fighter ?? ""] : undefined;
  const names = weaponsOf(fighter).map(({ name }) => name);
  const asked = names.length ? fighter?.id : undefined;
  const { value, loading } = useLoaded(
    async () => (asked ? api.reach(asked) : undefined),
    asked && prompt?.id,
  );
  const weapons = asked && !loading ? (value?.weapons ?? []) : [];
  /** The empty name shows none. */
  const [picked, pick] = useDraft<string | undefined>(`reach of ${asked}`, undefined);
  const chosen = weapons.find(({ weapon }) => weapon === picked);
  const shown = picked === "" ? undefined : (chosen ?? weapons.find(({ ready }) => ready));
  return { names, shown, pick };
}
