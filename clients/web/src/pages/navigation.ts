import type { Wire } from "../client";
import { isCampaign, pathOf, storage } from "./storage";

let leaving = false;

/** Tells whether another page is on its way, in which case no control should act any more. */
export const isLeaving = () => leaving;

/** Goes to another page. With `replace`, the Back button skips this one. */
export function navigate(address: string, { replace = false } = {}): void {
  leaving = true;
  // The Back button can bring this page back from the cache, just as it was left.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  if (replace) location.replace(address);
  else location.assign(address);
}

/** Goes to a fight that was just made, as its GM, with its links on show. */
export function openCreated(created: Wire.Created, title?: string | null): void {
  storage.rememberCreated(created, title);
  navigate(`/fights/${created.id}?new#${created.tokens.gm}`);
}

/** Goes to a campaign that was just made, as its GM, with its links on show. */
export function openCampaign(made: Wire.ChangedCampaign): void {
  storage.rememberCreated({ ...made, warnings: [] }, made.title);
  navigate(`${pathOf(made.id)}?new#${made.tokens.gm}`);
}

/** Gives an address. Naming the view keeps the page there, even if its party has moved on. */
export const addressOf = (id: string, view = "table") =>
  pathOf(id) + (isCampaign(id) ? "" : `?view=${view}`);
