import { Api } from "../../../client";
import { namesOf } from "../../context/campaign";
import { useFight } from "../../context/fight";
import { useLoaded } from "../hooks";

/** Says what reopening a finished fight will do to its campaign. */
export function CampaignRewind({ campaign }: { campaign: string }) {
  const { id } = useFight();
  const api = new Api(location.origin, location.hash.slice(1)).campaign(campaign);
  const { value: view } = useLoaded(api.read, id);
  const fight = view?.fights.find((each) => each.id === id);
  if (!view || !fight) return null;
  const movedOn = fight.party.filter((each) => !fight.reaches.includes(each));
  return (
    <p class="note warn">
      {fight.reaches.length > 0 &&
        `The campaign takes back the results for ${namesOf(view, fight.reaches)}, until this ends again. `}
      {movedOn.length > 0 &&
        `Nothing more here will reach ${namesOf(view, movedOn)} in the campaign, because a rest, an edit or another fight has come since. Edit them there if need be.`}
    </p>
  );
}
