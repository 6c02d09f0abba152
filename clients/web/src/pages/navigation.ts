import type { Wire } from "../client";
import { storage } from "./storage";

/** Goes to a fight that was just made, as its GM, with its links on show. */
export function openCreated(created: Wire.Created, title?: string | null): void {
  storage.rememberCreated(created, title);
  location.assign(`/fights/${created.id}?new#${created.tokens.gm}`);
}

/** Naming the view keeps the page on this fight, even if its party has moved on. */
export const addressOf = (fight: string, view = "table") => `/fights/${fight}?view=${view}`;
