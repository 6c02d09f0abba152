/** Calls the HTTP routes with one token or key. */
import { Refusal } from "./errors.js";
import type * as Wire from "./schema.js";

type Query = Record<string, string | number | boolean | undefined>;
export type ExportFormat = "fight" | "jsonl" | "markdown" | "csv" | "html";

const PATIENCE_MS = 90_000;

/** Parses a link such as `http://host:8420/fights/ID#TOKEN`. */
export function parseLink(link: string): { origin: string; fight: string; token?: string } {
  const { origin, pathname, hash } = new URL(link);
  const [, prefix, fight] = /^(.*)\/fights\/([\w-]+)\/?$/.exec(pathname) ?? [];
  if (!fight) throw new TypeError("A fight's link looks like http://host/fights/ID#TOKEN");
  return { origin: origin + prefix, fight, token: hash.slice(1) || undefined };
}

/** Parses a link such as `http://host:8420/campaigns/ID#TOKEN`. */
export function parseCampaignLink(link: string): {
  origin: string;
  campaign: string;
  token?: string;
} {
  const { origin, pathname, hash } = new URL(link);
  const [, prefix, campaign] = /^(.*)\/campaigns\/([\w-]+)\/?$/.exec(pathname) ?? [];
  if (!campaign) throw new TypeError("A campaign's link looks like http://host/campaigns/ID#TOKEN");
  return { origin: origin + prefix, campaign, token: hash.slice(1) || undefined };
}

export class Api {
  constructor(
    readonly origin: string,
    readonly token?: string,
  ) {}

  rulesets = () => this.json<Wire.RuleSets>("GET", "/rulesets");
  ruleset = (id: string, version: number, options: { nearest?: boolean } = {}) =>
    this.json<Wire.RuleSetDescription>(
      "GET",
      `/rulesets/${encodeURIComponent(id)}/versions/${version}${search(options)}`,
    );
  encounters = () => this.json<Wire.ReadyMadeEncounters>("GET", "/encounters");
  readEncounter = (file: Blob, name: string, ruleset?: string) =>
    this.json<Wire.Encounter>("POST", `/encounters/read${search({ name, ruleset })}`, file);
  list = (filters: Query = {}) => this.json<Wire.Listing>("GET", `/fights${search(filters)}`);
  /** Creates a fight, once for each `key` from `commandId()`. `join` and `fork` take one too. */
  create = (encounter: Wire.Encounter, key?: string) =>
    this.json<Wire.Created>("POST", "/fights", encounter, key);
  import = (file: Blob) => this.json<Wire.Imported>("POST", "/fights/import", file);
  campaigns = (filters: Query = {}) =>
    this.json<Wire.CampaignListing>("GET", `/campaigns${search(filters)}`);
  createCampaign = (campaign: Wire.NewCampaign, key?: string) =>
    this.json<Wire.ChangedCampaign>("POST", "/campaigns", campaign, key);
  importCampaign = (file: Blob) =>
    this.json<Wire.ImportedCampaign>("POST", "/campaigns/import", file);

  /** Gives a campaign's routes. Its token also opens its fights, here or in a `FightClient`. */
  campaign(id: string) {
    const base = `/campaigns/${encodeURIComponent(id)}`;
    const get = <T>(path: string) => this.json<T>("GET", base + path);
    const send = <T = Wire.ChangedCampaign>(
      method: string,
      path: string,
      body?: object,
      key?: string,
    ) => this.json<T>(method, base + path, body, key);
    const remove = (path: string) => this.request("DELETE", base + path);
    return {
      read: () => get<Wire.CampaignView>(""),
      history: (after?: number) => get<Wire.CampaignHistory>(`/events${search({ after })}`),
      startFight: (fight: Wire.CampaignFight, key?: string) =>
        send<Wire.Created>("POST", "/fights", fight, key),
      sendIn: (fight: string, latecomers: Wire.Latecomers) =>
        send("POST", `/fights/${encodeURIComponent(fight)}/party`, latecomers),
      rest: (rest: Wire.Rest, key?: string) => send("POST", "/rest", rest, key),
      add: (characters: Wire.Entrant[], key?: string) =>
        send("POST", "/characters", { characters }, key),
      edit: (character: string, changes: Wire.CharacterEdit, key?: string) =>
        send("PATCH", `/characters/${encodeURIComponent(character)}`, changes, key),
      rename: (title: string) => send("PATCH", "", { title }),
      readRoster: (file: Blob, name: string) =>
        send<Wire.Encounter>("POST", `/roster${search({ name })}`, file),
      carryOn: () => send("POST", "/next"),
      links: () => get<Wire.CampaignLinks>("/links"),
      issueLink: (seat: string) => send<Wire.Link>("POST", `/links/${encodeURIComponent(seat)}`),
      revokeLink: (seat: string) => remove(`/links/${encodeURIComponent(seat)}`),
      setWebhook: (webhook: Wire.Webhook) => this.request("PUT", `${base}/webhook`, webhook),
      removeWebhook: () => remove("/webhook"),
      delete: (options: { fights?: boolean } = {}) => remove(search(options)),
      export: async (options: { fights?: boolean } = {}) =>
        (await this.request("GET", `${base}/export${search(options)}`)).blob(),
    };
  }

  fight(id: string) {
    const base = `/fights/${encodeURIComponent(id)}`;
    const get = <T>(path: string) => this.json<T>("GET", base + path);
    const post = <T>(path: string, body?: object, key?: string) =>
      this.json<T>("POST", base + path, body, key);
    const remove = (path: string) => this.request("DELETE", base + path);
    return {
      read: (at?: number) => get<Wire.Moment>(search({ at })),
      odds: () => get<Wire.PromptOdds>("/odds"),
      reach: (fighter: string) => get<Wire.Reach>(`/reach${search({ fighter })}`),
      place: ([q, r]: [number, number], fighter?: string, at?: number) =>
        get<Wire.Place>(`/place${search({ q, r, fighter, at })}`),
      audit: () => get<Wire.Report>("/audit"),
      explain: (roll: number) => get<Wire.Explanation>(`/rolls/${roll}`),
      timeline: () => get<Wire.Timeline>("/timeline"),
      summary: () => get<Wire.Summary>("/summary"),
      recap: (after?: number) => get<Wire.Recap>(`/recap${search({ after })}`),
      warnings: () => get<Wire.Warnings>("/warnings"),
      links: () => get<Wire.Linked>("/links"),
      issueLink: (seat: string) => post<Wire.Link>(`/links/${encodeURIComponent(seat)}`),
      revokeLink: (seat: string) => remove(`/links/${encodeURIComponent(seat)}`),
      join: (joining: Wire.Joining, key?: string) => post<Wire.Link>("/join", joining, key),
      next: (sequel: Wire.Sequel) => post<Wire.Created>("/next", sequel),
      makeCampaign: (plan: Wire.PartyCampaign = {}, key?: string) =>
        post<Wire.ChangedCampaign>("/campaign", plan, key),
      fork: (fork: Wire.Fork, key?: string) => post<Wire.Created>("/fork", fork, key),
      webhook: () => get<Wire.WebhookStatus>("/webhook"),
      testWebhook: () => post<Wire.WebhookStatus>("/webhook/test"),
      setWebhook: (webhook: Wire.Webhook) => this.request("PUT", `${base}/webhook`, webhook),
      removeWebhook: () => remove("/webhook"),
      delete: () => remove(""),
      export: async (format: ExportFormat = "fight") =>
        (await this.request("GET", `${base}/export${search({ format })}`)).blob(),
    };
  }

  private async json<T>(method: string, path: string, body?: object, key?: string): Promise<T> {
    return (await this.request(method, path, body, key)).json();
  }

  private async request(
    method: string,
    path: string,
    body?: object,
    key?: string,
  ): Promise<Response> {
    const headers: Record<string, string> = {};
    if (/[^ -~]/.test(this.token ?? "")) {
      throw new Refusal("unauthorized", "A key or token holds only plain letters and digits");
    }
    if (this.token) headers.Authorization = `Bearer ${this.token}`;
    if (key) headers["Idempotency-Key"] = key;
    if (body)
      headers["Content-Type"] = `application/${body instanceof Blob ? "octet-stream" : "json"}`;
    const response = await fetch(`${this.origin}/v1${path}`, {
      method,
      headers,
      body: body instanceof Blob ? body : body && JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    }).catch(() => {
      throw new Refusal("unavailable", "The server cannot be reached");
    });
    if (response.ok) return response;
    const refused = await response.json().catch(() => undefined);
    if (refused?.type === "refused") throw Refusal.of(refused);
    throw new Refusal("unavailable", `The server answered with status ${response.status}`);
  }
}

function search(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const text = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return text && `?${text}`;
}
