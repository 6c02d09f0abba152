/** Holds what every part of a campaign's page needs to know. */
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Api, Wire } from "../../client";

export interface Campaign extends Wire.CampaignView {
  api: ReturnType<Api["campaign"]>;
  rules: Wire.RuleSetDescription;
  isGm: boolean;
  /** The viewer is the GM, and the party has not carried on elsewhere. */
  runs: boolean;
  /** Shows the campaign as a change has left it, and keeps any links that it made. */
  took(changed: Wire.ChangedCampaign): void;
}

export const CampaignContext = createContext<Campaign | undefined>(undefined);

export function useCampaign(): Campaign {
  const campaign = useContext(CampaignContext);
  if (!campaign) throw new Error("This belongs inside a campaign's page");
  return campaign;
}

export const activeIn = (view: Wire.CampaignView) =>
  Object.values(view.characters).filter(({ retired }) => !retired);

/** Lists those who could rest or go into a fight now. */
export const freeIn = (view: Wire.CampaignView) =>
  activeIn(view).filter(({ fight, lost }) => !fight && !lost);

export const isUnderWay = ({ status }: Wire.CampaignOuting) =>
  status === "live" || status === "lobby";

export const awaits = (view: Wire.CampaignView, { awaiting, paused }: Wire.CampaignOuting) =>
  !paused && awaiting?.seat === view.seat;

export const namesOf = (view: Wire.CampaignView, characters: string[]) =>
  new Intl.ListFormat("en-GB").format(characters.map((id) => view.characters[id]?.name ?? id));
