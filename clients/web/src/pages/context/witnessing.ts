import { storage } from "../storage";

// A page in the background may be frozen at any moment, and its silence would degrade a draw.
export const shouldWitness = () => storage.witnesses() && document.visibilityState === "visible";
