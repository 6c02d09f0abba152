import { Api, Refusal } from "../../../client";
import { useLoaded } from "../hooks";
import { useFight } from "../../context/fight";

/** Gives the id of the party's next fight, unless there is none or it has been deleted. */
export function useNextFight(): string | null {
  const { next } = useFight().state;
  const site = new Api(location.origin, location.hash.slice(1));
  const { error } = useLoaded(async () => next && site.fight(next).read(1), next);
  return error instanceof Refusal && error.code === "not_found" ? null : next;
}
