export const words = (id: string) => id.replaceAll("_", " ");

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const phrase = (id: string) => capital(words(id));

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const signed = (value: number) => (value < 0 ? `−${-value}` : `+${value}`);

export const sentence = (text: string) => capital(text) + (/[.?!]$/.test(text) ? "" : ".");

/** Takes the path of a field off the front of a refusal, where it would mean nothing to a reader. */
export const withoutPath = (message: string, path: string) =>
  message.startsWith(`${path}: `) ? message.slice(path.length + 2) : message;

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return sentence(String(error));
  const path = "field" in error && typeof error.field === "string" ? error.field : "";
  const problem = withoutPath(error.message, path);
  if (problem === error.message) return sentence(problem);
  return sentence(
    `${words(
      path
        .replace(/\[\d+\]/g, "")
        .split(".")
        .at(-1) ?? "",
    )}: ${problem}`,
  );
}

export const when = (at: number) =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Reads one of the server's exact fractions, whose terms may be too long for a double. */
export function fraction(text: string): number {
  const [top = 0n, bottom = 1n] = text.split("/").map(BigInt);
  return Number((top * 10n ** 12n) / bottom) / 1e12;
}

/** Formats a chance. Only a certainty is shown as 0% or 100%. */
export function percent(chance: number): string {
  if (chance > 0 && chance < 0.01) return "<1%";
  if (chance < 1 && chance > 0.99) return ">99%";
  return `${Math.round(chance * 100)}%`;
}

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours) return `${hours} h ${minutes % 60} min`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Shortens a name to fit on a token: "Ana" is An, and "Drunk 3" is D3. */
export function initials(name: string): string {
  const parts = name.split(/\s+/).map((part) => part.match(/\P{M}\p{M}*/gu) ?? []);
  const [first = [], last] = [parts[0], parts.length > 1 ? parts.at(-1) : undefined];
  if (!last) return first.slice(0, 2).join("");
  return `${first[0]}${/^\d{1,2}$/.test(last.join("")) ? last.join("") : last[0]}`;
}
