import { Api, type FightClient, Refusal } from "../../client";
import { useLoaded } from "../components/hooks";
import { isLeaving, navigate } from "../navigation";
import { storage, tokenOf } from "../storage";

/**
 * Sends someone who opens the invitation again on to the seat that they took by it, even if the
 * invitation has since been revoked. Gives true while the page should wait for that.
 */
export function useOwnSeat(id: string, token: string | undefined, client: FightClient): boolean {
  const invite = storage.links(id).get("invite");
  const invited = client.view?.seat === "invite" || (!!invite && tokenOf(invite) === token);
  const own = storage.ownToken(id);
  const returning =
    invited && !!own && !isLeaving() && !new URLSearchParams(location.search).has("join");
  const { error } = useLoaded(async () => {
    if (!returning) return;
    await new Api(location.origin, own).fight(id).read();
    navigate(`${location.search}#${own}`, { replace: true });
  }, `${returning} ${client.connection}`);
  // If the seat's own link has been revoked, the invitation is all that is left.
  return returning && !(error instanceof Refusal && error.code !== "unavailable");
}
