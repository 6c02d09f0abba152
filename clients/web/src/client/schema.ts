// Generated from the server's schemas by `npm run generate`. Do not edit.

export type State = TableState &
  (FlurryState | AftermathState | FlurryStateV2 | AftermathStateV2 | FreeformState);
export type LoggedEvent = Event & {
  seq: number;
  at: number;
  hash: string;
  narration?: string;
  salt?: string;
  body?: string;
  sealed?: string | null;
};
export type Event =
  | DiceAnchored
  | WitnessEnlisted
  | WitnessReturned
  | WitnessLeft
  | SeatReadmitted
  | FreeRollCalled
  | DrawOpened
  | SecretRevealed
  | DrawDegraded
  | DrawRevealed
  | FightCreated
  | FightPaused
  | FightResumed
  | FightContinued
  | FightPublished
  | Rewound
  | FightForked
  | RollDisputed
  | DisputeRuled
  | FighterConcealed
  | Unsealed
  | FighterMoved
  | DamageTaken
  | DamageHealed
  | ConditionBegan
  | ConditionEnded
  | FightEnded
  | PromptOpened
  | PromptWithdrawn
  | OptionChosen
  | DiceRolled
  | WorkedOut
  | ExpressionCalled
  | ExpressionRolled
  | ModifiersSpent
  | FighterJoined
  | SheetEdited
  | FighterYielded
  | FighterRemoved
  | FightStarted
  | EndRuled
  | DamageRuled
  | HealingRuled
  | DiceRuled
  | GroupRuled
  | MoraleBroke
  | ConditionImposed
  | ConditionLifted
  | MoveRuled
  | ModifierGranted
  | ModifierWithdrawn
  | HiddenModifierGranted
  | OptionsEdited
  | SeatOpened
  | WebhookChanged
  | LinkIssued
  | LinkRevoked
  | ControlGiven
  | OrdersSet
  | HiddenOrdersSet
  | PlanSet
  | PlanDropped
  | ChatPosted
  | ReserveRevealed
  | SecretDiceCommitted
  | SecretKept
  | SecretRolled
  | Whispered
  | InitiativeTaken
  | TurnBegan
  | ReactionSpent
  | PhaseBegan
  | ActionDeclared
  | ActionResolved
  | ActionAborted
  | TurnPassed
  | FighterStepped
  | WalkEnded
  | FighterTurned
  | HitLocated
  | GrappleSlipped
  | HoldTaken
  | ForceApplied
  | ObjectsDropped
  | ThrowResolved
  | WeaponReadied
  | ItemDropped
  | WeaponPickedUp
  | ShotSpent
  | WeaponReloaded
  | DoorMoved
  | DoorRuled
  | EffectApplied
  | EffectLifted
  | EffectStruck
  | EffectWaned
  | EffectBegan
  | EffectPrepared
  | OrderSet
  | InitiativeChanged
  | FighterSlowed
  | PlaceTaken
  | TurnOpened
  | AttackJudged;
export type Code =
  | "damaged"
  | "diverged"
  | "draw_open"
  | "forbidden"
  | "illegal_choice"
  | "internal"
  | "invalid"
  | "limit_reached"
  | "malformed"
  | "not_found"
  | "not_now"
  | "paused"
  | "rate_limited"
  | "read_only"
  | "stale_prompt"
  | "too_large"
  | "unauthorized"
  | "unavailable"
  | "unsupported_version";
export type Command =
  | AnswerCommand
  | YieldCommand
  | ChatCommand
  | RollCommand
  | SetOrdersCommand
  | EditSheetCommand
  | DisputeCommand
  | EnlistCommand
  | CarryOnCommand
  | WithdrawCommand
  | RevealCommand
  | StartCommand
  | PauseCommand
  | ResumeCommand
  | EndCommand
  | AddFightersCommand
  | RemoveFighterCommand
  | DamageCommand
  | HealCommand
  | ApplyConditionCommand
  | LiftConditionCommand
  | MoveFighterCommand
  | SetDoorCommand
  | EditOptionsCommand
  | GrantCommand
  | TakeBackCommand
  | ApplyEffectCommand
  | LiftEffectCommand
  | SetOrderCommand
  | HandOverCommand
  | RewindCommand
  | RuleOnDisputeCommand
  | UnsealCommand
  | DropWitnessCommand
  | ReadmitCommand
  | PublishCommand
  | WhisperCommand
  | SendInCommand
  | SetPlanCommand;
export type ClientFrame = Hello | CommandFrame;
export type ServerFrame =
  Welcome | Backlog | Update | Done | Refused | Heartbeat | Presence | Pulse;

export interface Schemas {
  Seat?: Seat;
  Control?: Control;
  Morale?: Morale;
  Dispute?: Dispute;
  Chain?: Chain;
  Witness?: Witness;
  OpenDraw?: OpenDraw;
  FreeRoll?: FreeRoll;
  FreeExpression?: FreeExpression;
  Reserve?: Reserve;
  Plan?: Plan;
  PlanStep?: PlanStep;
  Until?: Until;
  PlanStop?: PlanStop;
  Welcome?: Welcome;
  Prompt?: Prompt;
  Option?: Option;
  Extras?: Extras;
  Dice?: Dice;
  Draw?: Draw;
  Pledge?: Pledge;
  Backlog?: Backlog;
  Update?: Update;
  Done?: Done;
  Refused?: Refused;
  Code?: Code;
  Heartbeat?: Heartbeat;
  Presence?: Presence;
  Pulse?: Pulse;
  DiceAnchored?: DiceAnchored;
  WitnessEnlisted?: WitnessEnlisted;
  WitnessReturned?: WitnessReturned;
  WitnessLeft?: WitnessLeft;
  SeatReadmitted?: SeatReadmitted;
  FreeRollCalled?: FreeRollCalled;
  DrawOpened?: DrawOpened;
  SecretRevealed?: SecretRevealed;
  DrawDegraded?: DrawDegraded;
  DrawRevealed?: DrawRevealed;
  FightCreated?: FightCreated;
  FightPaused?: FightPaused;
  FightResumed?: FightResumed;
  FightContinued?: FightContinued;
  FightPublished?: FightPublished;
  Rewound?: Rewound;
  FightForked?: FightForked;
  RollDisputed?: RollDisputed;
  DisputeRuled?: DisputeRuled;
  FighterConcealed?: FighterConcealed;
  Unsealed?: Unsealed;
  Opened?: Opened;
  FighterMoved?: FighterMoved;
  DamageTaken?: DamageTaken;
  DamageHealed?: DamageHealed;
  ConditionBegan?: ConditionBegan;
  ConditionEnded?: ConditionEnded;
  FightEnded?: FightEnded;
  PromptOpened?: PromptOpened;
  PromptWithdrawn?: PromptWithdrawn;
  OptionChosen?: OptionChosen;
  DiceRolled?: DiceRolled;
  Modifier?: Modifier;
  WorkedOut?: WorkedOut;
  Adjustment?: Adjustment;
  ExpressionCalled?: ExpressionCalled;
  Pool?: Pool;
  ExpressionRolled?: ExpressionRolled;
  ModifiersSpent?: ModifiersSpent;
  FighterJoined?: FighterJoined;
  SheetEdited?: SheetEdited;
  FighterYielded?: FighterYielded;
  FighterRemoved?: FighterRemoved;
  FightStarted?: FightStarted;
  EndRuled?: EndRuled;
  DamageRuled?: DamageRuled;
  HealingRuled?: HealingRuled;
  DiceRuled?: DiceRuled;
  GroupRuled?: GroupRuled;
  MoraleBroke?: MoraleBroke;
  ConditionImposed?: ConditionImposed;
  ConditionLifted?: ConditionLifted;
  MoveRuled?: MoveRuled;
  ModifierGranted?: ModifierGranted;
  ModifierWithdrawn?: ModifierWithdrawn;
  HiddenModifierGranted?: HiddenModifierGranted;
  OptionsEdited?: OptionsEdited;
  SeatOpened?: SeatOpened;
  WebhookChanged?: WebhookChanged;
  LinkIssued?: LinkIssued;
  LinkRevoked?: LinkRevoked;
  ControlGiven?: ControlGiven;
  OrdersSet?: OrdersSet;
  HiddenOrdersSet?: HiddenOrdersSet;
  PlanSet?: PlanSet;
  PlanDropped?: PlanDropped;
  ChatPosted?: ChatPosted;
  ReserveRevealed?: ReserveRevealed;
  SecretDiceCommitted?: SecretDiceCommitted;
  SecretKept?: SecretKept;
  SecretRolled?: SecretRolled;
  SecretThrow?: SecretThrow;
  Whispered?: Whispered;
  Linked?: Linked;
  Link?: Link;
  Created?: Created;
  BySeat?: BySeat;
  Listing?: Listing;
  Row?: Row;
  Imported?: Imported;
  Check?: Check;
  Report?: Report;
  Fault?: Fault;
  Sealed?: Sealed;
  RollEntry?: RollEntry;
  AnchorEntry?: AnchorEntry;
  Change?: Change;
  RewindEntry?: RewindEntry;
  DisputeEntry?: DisputeEntry;
  Luck?: Luck;
  Die?: Die;
  DegradedEntry?: DegradedEntry;
  Explanation?: Explanation;
  Told?: Told;
  Term?: Term;
  Rule?: Rule;
  Workings?: Workings;
  Testimony?: Testimony;
  Word?: Word;
  LuckReport?: LuckReport;
  Reach?: Reach;
  WeaponReach?: WeaponReach;
  Aim?: Aim;
  Place?: Place;
  RuleSets?: RuleSets;
  RuleSetDescription?: RuleSetDescription;
  Action?: Action;
  ConditionKind?: ConditionKind;
  PromptKind?: PromptKind;
  Display?: Display;
  TurnOrderHint?: TurnOrderHint;
  CountdownHint?: CountdownHint;
  BodyHint?: BodyHint;
  BodyPart?: BodyPart;
  ConditionHint?: ConditionHint;
  FlagHint?: FlagHint;
  PlanHint?: PlanHint;
  Moment?: Moment;
  IssuedKey?: IssuedKey;
  Creators?: Creators;
  Creator?: Creator;
  PromptOdds?: PromptOdds;
  OptionOdds?: OptionOdds;
  EventPage?: EventPage;
  Recap?: Recap;
  Timeline?: Timeline;
  Turn?: Turn;
  Summary?: Summary;
  Tally?: Tally;
  ReadyMadeEncounters?: ReadyMadeEncounters;
  ReadyMadeEncounter?: ReadyMadeEncounter;
  Warnings?: Warnings;
  WebhookStatus?: WebhookStatus;
  WebhookError?: WebhookError;
  CampaignListing?: CampaignListing;
  CampaignRow?: CampaignRow;
  ImportedCampaign?: ImportedCampaign;
  CampaignCharacter?: CampaignCharacter;
  Effect?: Effect;
  CampaignOuting?: CampaignOuting;
  AwaitedMove?: AwaitedMove;
  PartyMember?: PartyMember;
  ChangedCampaign?: ChangedCampaign;
  CampaignView?: CampaignView;
  CampaignHistory?: CampaignHistory;
  CampaignEntry?: CampaignEntry;
  CampaignLinks?: CampaignLinks;
  Hello?: Hello;
  AnswerCommand?: AnswerCommand;
  YieldCommand?: YieldCommand;
  ChatCommand?: ChatCommand;
  RollCommand?: RollCommand;
  SetOrdersCommand?: SetOrdersCommand;
  EditSheetCommand?: EditSheetCommand;
  DisputeCommand?: DisputeCommand;
  EnlistCommand?: EnlistCommand;
  CarryOnCommand?: CarryOnCommand;
  WithdrawCommand?: WithdrawCommand;
  RevealCommand?: RevealCommand;
  StartCommand?: StartCommand;
  PauseCommand?: PauseCommand;
  ResumeCommand?: ResumeCommand;
  EndCommand?: EndCommand;
  Entrant?: Entrant;
  MoraleForm?: MoraleForm;
  AddFightersCommand?: AddFightersCommand;
  RemoveFighterCommand?: RemoveFighterCommand;
  DamageCommand?: DamageCommand;
  HealCommand?: HealCommand;
  ApplyConditionCommand?: ApplyConditionCommand;
  LiftConditionCommand?: LiftConditionCommand;
  MoveFighterCommand?: MoveFighterCommand;
  SetDoorCommand?: SetDoorCommand;
  EditOptionsCommand?: EditOptionsCommand;
  GrantCommand?: GrantCommand;
  TakeBackCommand?: TakeBackCommand;
  ApplyEffectCommand?: ApplyEffectCommand;
  LiftEffectCommand?: LiftEffectCommand;
  SetOrderCommand?: SetOrderCommand;
  HandOverCommand?: HandOverCommand;
  RewindCommand?: RewindCommand;
  RuleOnDisputeCommand?: RuleOnDisputeCommand;
  UnsealCommand?: UnsealCommand;
  DropWitnessCommand?: DropWitnessCommand;
  ReadmitCommand?: ReadmitCommand;
  PublishCommand?: PublishCommand;
  WhisperCommand?: WhisperCommand;
  SendInCommand?: SendInCommand;
  StepForm?: StepForm;
  UntilForm?: UntilForm;
  SetPlanCommand?: SetPlanCommand;
  Joining?: Joining;
  EncounterEffect?: EncounterEffect;
  Sequel?: Sequel;
  DrawnMap?: DrawnMap;
  LegendEntry?: LegendEntry;
  Webhook?: Webhook;
  Encounter?: Encounter;
  Fork?: Fork;
  KeyRequest?: KeyRequest;
  NewCampaign?: NewCampaign;
  PartyCampaign?: PartyCampaign;
  CampaignTitle?: CampaignTitle;
  CampaignFight?: CampaignFight;
  Latecomers?: Latecomers;
  Rest?: Rest;
  NewCharacters?: NewCharacters;
  LastingEffect?: LastingEffect;
  CharacterEdit?: CharacterEdit;
  FlurryState?: FlurryState;
  FlurryOptions?: FlurryOptions;
  FlurryFighter?: FlurryFighter;
  FlurrySheet?: FlurrySheet;
  Condition?: Condition;
  Dropped?: Dropped;
  Lying?: Lying;
  InitiativeTaken?: InitiativeTaken;
  TurnBegan?: TurnBegan;
  ReactionSpent?: ReactionSpent;
  AftermathState?: AftermathState;
  AftermathOptions?: AftermathOptions;
  AftermathFighter?: AftermathFighter;
  AftermathSheet?: AftermathSheet;
  Piece?: Piece;
  Declared?: Declared;
  Heading?: Heading;
  Grip?: Grip;
  PhaseBegan?: PhaseBegan;
  ActionDeclared?: ActionDeclared;
  ActionResolved?: ActionResolved;
  ActionAborted?: ActionAborted;
  TurnPassed?: TurnPassed;
  FighterStepped?: FighterStepped;
  WalkEnded?: WalkEnded;
  FighterTurned?: FighterTurned;
  HitLocated?: HitLocated;
  GrappleSlipped?: GrappleSlipped;
  HoldTaken?: HoldTaken;
  ForceApplied?: ForceApplied;
  ObjectsDropped?: ObjectsDropped;
  ThrowResolved?: ThrowResolved;
  FlurryStateV2?: FlurryStateV2;
  FlurryOptionsV2?: FlurryOptionsV2;
  Feature?: Feature;
  OwnThing?: OwnThing;
  EffectForm?: EffectForm;
  FlurryFighterV2?: FlurryFighterV2;
  FlurrySheetV2?: FlurrySheetV2;
  FlurryWeapon?: FlurryWeapon;
  WeaponReadied?: WeaponReadied;
  ItemDropped?: ItemDropped;
  WeaponPickedUp?: WeaponPickedUp;
  ShotSpent?: ShotSpent;
  WeaponReloaded?: WeaponReloaded;
  DoorMoved?: DoorMoved;
  DoorRuled?: DoorRuled;
  EffectApplied?: EffectApplied;
  EffectLifted?: EffectLifted;
  EffectStruck?: EffectStruck;
  EffectWaned?: EffectWaned;
  EffectBegan?: EffectBegan;
  EffectPrepared?: EffectPrepared;
  OrderSet?: OrderSet;
  InitiativeChanged?: InitiativeChanged;
  AftermathStateV2?: AftermathStateV2;
  AftermathOptionsV2?: AftermathOptionsV2;
  AftermathFighterV2?: AftermathFighterV2;
  AftermathSheetV2?: AftermathSheetV2;
  AftermathWeapon?: AftermathWeapon;
  Shield?: Shield;
  FighterSlowed?: FighterSlowed;
  FreeformState?: FreeformState;
  FreeformOptions?: FreeformOptions;
  FreeformFighter?: FreeformFighter;
  FreeformSheet?: FreeformSheet;
  FreeformAttack?: FreeformAttack;
  PlaceTaken?: PlaceTaken;
  TurnOpened?: TurnOpened;
  AttackJudged?: AttackJudged;
  TableState?: TableState;
  State?: State;
  Event?: Event;
  LoggedEvent?: LoggedEvent;
  Command?: Command;
  CommandFrame?: CommandFrame;
  ClientFrame?: ClientFrame;
  ServerFrame?: ServerFrame;
}
export interface Seat {
  name: string;
  strikes?: number;
}
export interface Control {
  by: "bot" | "gm" | "player";
  seat?: string | null;
  policy?: ("random" | "sensible") | null;
  morale?: Morale | null;
}
/**
 * When a bot has had enough, and what it does then.
 */
export interface Morale {
  then: "flee" | "yield";
  badly_hurt?: boolean;
  leader?: string | null;
}
export interface Dispute {
  id: number;
  roll: number;
  seat: string;
  reason: string;
}
export interface Chain {
  nonce: string;
  length: number;
  used: number;
}
export interface Witness {
  id: number;
  seat: string;
  commitment: string;
  node: string;
}
export interface OpenDraw {
  id: number;
  opened: number;
  witnesses: Witness[];
  secrets: (string | null)[];
}
export interface FreeRoll {
  count: number;
  sides: number;
  bonus?: number;
  label?: string;
  needed?: number | null;
  under?: boolean;
  fighter?: string | null;
  part?: boolean;
}
/**
 * A free roll of any dice expression, as event `seq` called for it.
 */
export interface FreeExpression {
  seq: number;
  fighter: string | null;
  expression: string;
  label: string | null;
  needed: number | null;
  under: boolean;
}
/**
 * A fighter who lies in wait, as only the GM sees them.
 */
export interface Reserve {
  id: string;
  name: string;
  side: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  hex: [number, number];
  facing: number | null;
  conditions: string[];
  hidden: boolean;
  sheet: {
    [k: string]: unknown;
  };
  wounds: {
    [k: string]: number;
  };
  running: {
    [k: string]: unknown;
  };
}
export interface Plan {
  id: number;
  seat: string;
  kind: string;
  upto: number;
  steps: PlanStep[];
  until: Until;
  answers: {
    [k: string]: string[];
  };
  first_round?: number | null;
  stopped?: PlanStop | null;
}
export interface PlanStep {
  action: string;
  target?: string | null;
  weapon?: string | null;
}
export interface Until {
  badly_hurt?: boolean;
  new_foes?: boolean;
  target_down?: boolean;
  rounds?: number | null;
  conditions?: string[];
}
export interface PlanStop {
  cause:
    | "badly_hurt"
    | "condition"
    | "idle"
    | "new_foes"
    | "rewound"
    | "rounds"
    | "target_down"
    | "too_long";
  about?: string | null;
  heeded?: boolean;
}
export interface Welcome {
  type: "welcome";
  fight: string;
  seat: string;
  head: number;
  hash: string;
  key: string;
  signature: string;
  now: number;
  state: State;
  prompt: Prompt | null;
  draw: Draw | null;
  finished: boolean;
  read_only: boolean;
  campaign?: string;
}
export interface TableState {
  fight: string;
  title: string;
  created: number;
  parent: string | null;
  next: string | null;
  public: boolean;
  seats: {
    [k: string]: Seat;
  };
  control: {
    [k: string]: Control;
  };
  orders: {
    [k: string]: {
      [k: string]: string;
    };
  };
  hidden: string[];
  paused_at: number | null;
  disputes: Dispute[];
  witnesses: Witness[];
  ruleset: string;
  rules_version: number;
  voided: [number, number][];
  reserves?: Reserve[];
  plans?: {
    [k: string]: Plan;
  };
}
export interface FlurryState {
  options: FlurryOptions;
  rules_version: number;
  fighters: {
    [k: string]: FlurryFighter;
  };
  status: "finished" | "live" | "lobby";
  round: number;
  winner: string | null;
  lying: Lying[];
  effects: Effect[];
  order: string[];
  turn: string | null;
  to_come: string[] | null;
}
export interface FlurryOptions {
  board_radius?: number;
  blocked?: [number, number][];
  friendly_fire?: boolean;
  gm_ends?: boolean;
  round_limit?: number;
  dice?: "server" | "table";
  time_limit?: number | null;
  witness_wait?: number | null;
  unseal_at_end?: boolean;
  check_dice?: string;
  /**
   * @minItems 4
   * @maxItems 4
   */
  bands?: [number, number, number, number];
  favour_step?: number;
}
export interface FlurryFighter {
  id: string;
  name: string;
  side: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  facing: number;
  sheet: FlurrySheet | null;
  derived: {
    [k: string]: number;
  } | null;
  health: number | null;
  max_health: number | null;
  wounds: {
    [k: string]: number;
  } | null;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  conditions: Condition[];
  out: string | null;
  granted: Modifier[];
  fired: {
    [k: string]: number;
  };
  dropped: Dropped[];
  effects: Effect[];
  lost: {
    [k: string]: unknown;
  }[];
  reaction: boolean;
  initiative: number | null;
  initiative_bonus: number | null;
}
export interface FlurrySheet {
  bod?: number;
  health?: number;
  armour?: number;
  damage_die?: number;
  damage_type?: string;
  weapon?: boolean;
  shield?: boolean;
  attack_favour?: number;
  initiative?: number;
  speed?: number;
  reach?: number;
}
export interface Condition {
  name: string;
  cause: string;
  source?: string | null;
  until?: number | null;
  out?: boolean;
}
export interface Modifier {
  source: string;
  value: number;
  kind: "bonus" | "chance" | "favour";
  rule?: string | null;
}
/**
 * What a thing on the ground is. It is as secret as the sheet that it came from.
 */
export interface Dropped {
  item: number;
  name: string;
  weapon: {
    [k: string]: unknown;
  } | null;
  fired: number;
}
/**
 * Poison, a blessing or darkness. On a hidden fighter, others see only its name and rounds.
 */
export interface Effect {
  name: string;
  rounds?: number | null;
  modifier?: number | null;
  favour?: number | null;
  damage?: string | null;
  kind?: string | null;
}
/**
 * Something on the ground, as everyone sees it.
 */
export interface Lying {
  item: number;
  /**
   * @minItems 2
   * @maxItems 2
   */
  hex: [number, number];
  by: string;
  armed: boolean;
  secret: boolean;
}
export interface AftermathState {
  options: AftermathOptions;
  rules_version: number;
  fighters: {
    [k: string]: AftermathFighter;
  };
  status: "finished" | "live" | "lobby";
  round: number;
  winner: string | null;
  lying: Lying[];
  effects: Effect[];
  phase: number;
}
export interface AftermathOptions {
  board_radius?: number;
  blocked?: [number, number][];
  friendly_fire?: boolean;
  gm_ends?: boolean;
  round_limit?: number;
  dice?: "server" | "table";
  time_limit?: number | null;
  witness_wait?: number | null;
  unseal_at_end?: boolean;
  hit_locations?: [number, number, number][];
  /**
   * @minItems 2
   * @maxItems 2
   */
  pin_locations?: [number, number];
  hold_totals?: boolean;
  leap_penalty?: boolean;
}
export interface AftermathFighter {
  id: string;
  name: string;
  side: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  facing: number;
  sheet: AftermathSheet | null;
  derived: {
    [k: string]: number;
  } | null;
  health: number | null;
  max_health: number | null;
  wounds: {
    [k: string]: number;
  } | null;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  conditions: Condition[];
  out: string | null;
  granted: Modifier[];
  fired: {
    [k: string]: number;
  };
  dropped: Dropped[];
  effects: Effect[];
  lost: {
    [k: string]: unknown;
  }[];
  declared: Declared | null;
  resolves: number | null;
  declared_weapon: string | null;
  actions_used: number;
  passed: boolean;
  finished_in: number | null;
  stepped_in: number | null;
  heading: Heading | null;
  grip: Grip | null;
  force: number | null;
}
export interface AftermathSheet {
  wt?: number;
  wl?: number;
  str?: number;
  dft?: number;
  spd?: number;
  hlh?: number;
  unarmed_combat?: number;
  brawling?: number;
  offhand?: number;
  armour?:
    | number
    | {
        [k: string]: Piece;
      };
  holding?: string[];
  drt?: number | null;
  shock_factor?: number | null;
  cda?: number | null;
  bap?: number | null;
  mna?: number | null;
  pca?: number | null;
}
/**
 * The armour over one or more locations.
 */
export interface Piece {
  value: number;
  rigid?: boolean;
}
/**
 * An Action that is under way.
 */
export interface Declared {
  action: string;
  target: string | null;
  phase: number;
  hex?: [number, number] | null;
  item?: number | null;
}
/**
 * Where a walk leads: to a hex, or towards a foe.
 */
export interface Heading {
  hex?: [number, number] | null;
  foe?: string | null;
}
/**
 * Where on the body a hold was taken, and in which Combat Turn.
 */
export interface Grip {
  location: number;
  round: number;
}
export interface FlurryStateV2 {
  options: FlurryOptionsV2;
  rules_version: number;
  fighters: {
    [k: string]: FlurryFighterV2;
  };
  status: "finished" | "live" | "lobby";
  round: number;
  winner: string | null;
  lying: Lying[];
  effects: Effect[];
  order: string[];
  turn: string | null;
  to_come: string[] | null;
}
export interface FlurryOptionsV2 {
  board_radius?: number;
  blocked?: [number, number][];
  friendly_fire?: boolean;
  gm_ends?: boolean;
  round_limit?: number;
  dice?: "server" | "table";
  time_limit?: number | null;
  witness_wait?: number | null;
  unseal_at_end?: boolean;
  check_dice?: string;
  /**
   * @minItems 4
   * @maxItems 4
   */
  bands?: [number, number, number, number];
  favour_step?: number;
  terrain?: Feature[];
  surprised?: string[];
  good_things?: OwnThing[];
  bad_things?: OwnThing[];
}
/**
 * Some hexes of one kind of terrain.
 */
export interface Feature {
  kind: "door" | "exit" | "obstacle" | "rough" | "wall";
  hexes: [number, number][];
  label?: string | null;
  open?: boolean;
  locked?: boolean;
}
/**
 * A Good Thing falls on the foe, and a Bad Thing on the attacker, unless `target` says.
 */
export interface OwnThing {
  label: string;
  effect?: EffectForm;
  target?: ("foe" | "self") | null;
}
export interface EffectForm {
  name?: string | null;
  modifier?: number;
  favour?: number;
  damage?: string | null;
  rounds?: number | null;
}
export interface FlurryFighterV2 {
  id: string;
  name: string;
  side: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  facing: number;
  sheet: FlurrySheetV2 | null;
  derived: {
    [k: string]: number;
  } | null;
  health: number | null;
  max_health: number | null;
  wounds: {
    [k: string]: number;
  } | null;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  conditions: Condition[];
  out: string | null;
  granted: Modifier[];
  fired: {
    [k: string]: number;
  };
  dropped: Dropped[];
  effects: Effect[];
  lost: {
    [k: string]: unknown;
  }[];
  reaction: boolean;
  initiative: number | null;
  initiative_bonus: number | null;
}
export interface FlurrySheetV2 {
  bod?: number;
  health?: number;
  armour?: number;
  damage_die?: number;
  damage_type?: string;
  weapon?: boolean;
  shield?: boolean;
  attack_favour?: number;
  initiative?: number;
  speed?: number;
  reach?: number;
  weapons?: FlurryWeapon[];
  holding?: string[];
  body?: "beast" | "humanoid";
}
export interface FlurryWeapon {
  name: string;
  damage: string;
  hands?: number;
  range?: number | null;
  shots?: number | null;
  thrown?: boolean;
  type?: string | null;
  bonus?: number;
  reach?: number;
}
export interface AftermathStateV2 {
  options: AftermathOptionsV2;
  rules_version: number;
  fighters: {
    [k: string]: AftermathFighterV2;
  };
  status: "finished" | "live" | "lobby";
  round: number;
  winner: string | null;
  lying: Lying[];
  effects: Effect[];
  phase: number;
}
export interface AftermathOptionsV2 {
  board_radius?: number;
  blocked?: [number, number][];
  friendly_fire?: boolean;
  gm_ends?: boolean;
  round_limit?: number;
  dice?: "server" | "table";
  time_limit?: number | null;
  witness_wait?: number | null;
  unseal_at_end?: boolean;
  hit_locations?: [number, number, number][];
  /**
   * @minItems 2
   * @maxItems 2
   */
  pin_locations?: [number, number];
  hold_totals?: boolean;
  leap_penalty?: boolean;
  terrain?: Feature[];
  surprised?: string[];
}
export interface AftermathFighterV2 {
  id: string;
  name: string;
  side: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  facing: number;
  sheet: AftermathSheetV2 | null;
  derived: {
    [k: string]: number;
  } | null;
  health: number | null;
  max_health: number | null;
  wounds: {
    [k: string]: number;
  } | null;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  conditions: Condition[];
  out: string | null;
  granted: Modifier[];
  fired: {
    [k: string]: number;
  };
  dropped: Dropped[];
  effects: Effect[];
  lost: {
    [k: string]: unknown;
  }[];
  declared: Declared | null;
  resolves: number | null;
  declared_weapon: string | null;
  actions_used: number;
  passed: boolean;
  finished_in: number | null;
  stepped_in: number | null;
  heading: Heading | null;
  grip: Grip | null;
  force: number | null;
}
export interface AftermathSheetV2 {
  wt?: number;
  wl?: number;
  str?: number;
  dft?: number;
  spd?: number;
  hlh?: number;
  unarmed_combat?: number;
  brawling?: number;
  offhand?: number;
  armour?:
    | number
    | {
        [k: string]: Piece;
      };
  holding?: string[];
  drt?: number | null;
  shock_factor?: number | null;
  cda?: number | null;
  bap?: number | null;
  mna?: number | null;
  pca?: number | null;
  weapons?: AftermathWeapon[];
  shield?: Shield | null;
  body?: "beast" | "humanoid";
}
export interface AftermathWeapon {
  name: string;
  hands?: number;
  range?: number | null;
  shots?: number | null;
  thrown?: boolean;
  score?: number | null;
  wdm?: string | null;
  damage?: string | null;
  type?: "B" | "C" | "L" | "S";
  length?: "A" | "L" | "S" | "XL";
  second?: ("average" | "full") | null;
}
/**
 * It takes a hand, and adds to the armour of some locations against attacks from the front.
 */
export interface Shield {
  value: number;
  locations: string;
}
export interface FreeformState {
  options: FreeformOptions;
  rules_version: number;
  fighters: {
    [k: string]: FreeformFighter;
  };
  status: "finished" | "live" | "lobby";
  round: number;
  winner: string | null;
  lying: Lying[];
  effects: Effect[];
  order: string[];
  turn: string | null;
  to_come: string[] | null;
}
export interface FreeformOptions {
  board_radius?: number;
  blocked?: [number, number][];
  friendly_fire?: boolean;
  gm_ends?: boolean;
  round_limit?: number;
  dice?: "server" | "table";
  time_limit?: number | null;
  witness_wait?: number | null;
  unseal_at_end?: boolean;
  terrain?: Feature[];
  surprised?: string[];
  initiative?: string;
  adjust_damage?: boolean;
}
export interface FreeformFighter {
  id: string;
  name: string;
  side: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  facing: number;
  sheet: FreeformSheet | null;
  derived: {
    [k: string]: number;
  } | null;
  health: number | null;
  max_health: number | null;
  wounds: {
    [k: string]: number;
  } | null;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  conditions: Condition[];
  out: string | null;
  granted: Modifier[];
  fired: {
    [k: string]: number;
  };
  dropped: Dropped[];
  effects: Effect[];
  lost: {
    [k: string]: unknown;
  }[];
  initiative: number | null;
}
export interface FreeformSheet {
  health?: number;
  speed?: number;
  numbers?: {
    [k: string]: number;
  };
  initiative?: string | null;
  attacks?: FreeformAttack[];
}
/**
 * It hits if its roll is at least the number needed, or with `under` at most that.
 */
export interface FreeformAttack {
  name: string;
  damage: string;
  roll?: string | null;
  defence?: string | null;
  skill?: string | null;
  under?: boolean;
  range?: number;
}
export interface Prompt {
  id: number;
  fighter: string | null;
  kind: string;
  question: string;
  options: Option[];
  default: string | null;
  deadline: number | null;
  planned?: boolean;
  why?: string | null;
}
export interface Option {
  id: string;
  label: string;
  action: string;
  target?: string | null;
  needs?: Extras | null;
  allows?: Extras | null;
  weapon?: string | null;
  item?: number | null;
  place?: [number, number] | null;
  told?: string | null;
  key?: string | null;
}
/**
 * What an answer carries beside its option. Each is named as the answer's field is.
 */
export interface Extras {
  hex?: [number, number][] | null;
  text?: boolean;
  faces?: Dice | null;
  keep_movement?: boolean;
}
export interface Dice {
  count: number;
  sides: number;
}
export interface Draw {
  id: number;
  witnesses: Pledge[];
  waiting_for: number[];
}
/**
 * A witness's part in one draw.
 */
export interface Pledge {
  id: number;
  commitment: string;
}
/**
 * Events from before the welcome, whose state already includes them.
 */
export interface Backlog {
  type: "update";
  backlog: true;
  events: LoggedEvent[];
  head: number;
  narration?: string[];
}
export interface DiceAnchored {
  type: "dice_anchored";
  anchor: string;
  length: number;
  reason: "fork" | "restore" | "start" | "used_up";
  nonce: string;
  secret_commitment?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface WitnessEnlisted {
  type: "witness_enlisted";
  seat: string;
  commitment: string;
  node: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface WitnessReturned {
  type: "witness_returned";
  witness: number;
  seat: string;
  node: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface WitnessLeft {
  type: "witness_left";
  witness: number;
  seat: string;
  reason: "barred" | "closed" | "dropped" | "lost" | "silent" | "withdrew";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface SeatReadmitted {
  type: "seat_readmitted";
  seat: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FreeRollCalled {
  type: "free_roll_called";
  roll: FreeRoll;
  entered?: boolean;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface DrawOpened {
  type: "draw_opened";
  witnesses: Pledge[];
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface SecretRevealed {
  type: "secret_revealed";
  witness: number;
  secret: string;
  next: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface DrawDegraded {
  type: "draw_degraded";
  silent: number[];
  cause: "gm" | "timeout";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface DrawRevealed {
  type: "draw_revealed";
  link: string;
  secrets: string[];
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FightCreated {
  type: "fight_created";
  fight: string;
  ruleset: string;
  rules_version: number;
  title: string;
  options: {
    [k: string]: unknown;
  };
  previous?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FightPaused {
  type: "fight_paused";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FightResumed {
  type: "fight_resumed";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FightContinued {
  type: "fight_continued";
  next: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FightPublished {
  type: "fight_published";
  public: boolean;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface Rewound {
  type: "rewound";
  prompt: number;
  reason?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FightForked {
  type: "fight_forked";
  prompt: number;
  reason?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  fight: string;
  parent: string;
  title: string;
  omitted?: number;
  exposed?: string[];
}
export interface RollDisputed {
  type: "roll_disputed";
  roll: number;
  reason: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface DisputeRuled {
  type: "dispute_ruled";
  dispute: number;
  roll: number;
  verdict: "rewound" | "stands" | "upheld";
  reason: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FighterConcealed {
  type: "fighter_concealed";
  fighter: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface Unsealed {
  type: "unsealed";
  opened: Opened[];
  fighters?: string[];
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface Opened {
  seq: number;
  sealed: string;
}
export interface FighterMoved {
  type: "fighter_moved";
  fighter: string;
  path: [number, number][];
  cause: string;
  facing?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  place?: string | null;
}
export interface DamageTaken {
  type: "damage_taken";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  fighter: string;
  amount: number;
  cause: string;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  health?: number | null;
  wounds?: {
    [k: string]: number;
  } | null;
  source?: string | null;
  kinds?: {
    [k: string]: number;
  } | null;
}
export interface DamageHealed {
  type: "damage_healed";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  fighter: string;
  amount: number;
  cause: string;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  health?: number | null;
  wounds?: {
    [k: string]: number;
  } | null;
}
export interface ConditionBegan {
  type: "condition_began";
  fighter: string;
  condition: string;
  cause: string;
  source?: string | null;
  until?: number | null;
  out?: boolean;
  stacks?: boolean;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface ConditionEnded {
  type: "condition_ended";
  fighter: string;
  condition: string;
  cause: string;
  only?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FightEnded {
  type: "fight_ended";
  winner: string | null;
  cause: "gm" | "last_side" | "round_limit";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface PromptOpened {
  type: "prompt_opened";
  fighter: string | null;
  kind: string;
  question: string;
  options?: Option[] | null;
  default?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface PromptWithdrawn {
  type: "prompt_withdrawn";
  prompt: number;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface OptionChosen {
  type: "option_chosen";
  fighter: string | null;
  kind: string;
  option: string;
  label: string;
  how: "answered" | "only_option" | "plan" | "standing_order" | "timeout";
  prompt?: number | null;
  hex?: [number, number] | null;
  text?: string | null;
  faces?: number[] | null;
  keep_movement?: boolean;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  place?: string | null;
}
export interface DiceRolled {
  type: "dice_rolled";
  fighter: string | null;
  purpose: string;
  rule: string;
  sides: number;
  faces: number[];
  kept: number[];
  target?: string | null;
  outcome?: string | null;
  entered?: boolean;
  sheets?: string[];
  modifiers?: Modifier[] | null;
  total?: number | null;
  needed?: number | null;
  detail?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * The steps from what was rolled to the number that a rule goes on with.
 */
export interface WorkedOut {
  type: "worked_out";
  fighter: string | null;
  purpose: string;
  sheets?: string[];
  start?: number | null;
  adjustments?: Adjustment[] | null;
  total?: number | null;
  detail?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface Adjustment {
  source: string;
  kind: "at_least" | "plus" | "times";
  value: number;
  per?: number;
  rounding?: "down" | "nearest" | "up";
  rule?: string | null;
}
export interface ExpressionCalled {
  type: "expression_called";
  fighter: string | null;
  pools: Pool[];
  entered?: boolean;
  under?: boolean;
  expression?: string | null;
  label?: string | null;
  needed?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * Dice of one kind, such as `4d6kh3`.
 */
export interface Pool {
  count: number;
  sides: number;
  fudge?: boolean;
  explodes?: boolean;
  keep?: number | null;
  lowest?: boolean;
}
export interface ExpressionRolled {
  type: "expression_rolled";
  fighter: string | null;
  call: number;
  outcome?: string | null;
  under?: boolean;
  working?: string | null;
  total?: number | null;
  label?: string | null;
  needed?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface ModifiersSpent {
  type: "modifiers_spent";
  fighter: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FighterJoined {
  type: "fighter_joined";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
  fighter: string;
  name: string;
  side: string;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  sheet?: {
    [k: string]: unknown;
  } | null;
  derived?: {
    [k: string]: number;
  } | null;
  health?: number | null;
  max_health?: number | null;
  wounds?: {
    [k: string]: number;
  } | null;
  /**
   * @minItems 2
   * @maxItems 2
   */
  hex: [number, number];
  facing: number;
  conditions?: string[];
}
export interface SheetEdited {
  type: "sheet_edited";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
  fighter: string;
  name: string;
  side: string;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  sheet?: {
    [k: string]: unknown;
  } | null;
  derived?: {
    [k: string]: number;
  } | null;
  health?: number | null;
  max_health?: number | null;
  wounds?: {
    [k: string]: number;
  } | null;
}
export interface FighterYielded {
  type: "fighter_yielded";
  fighter: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface FighterRemoved {
  type: "fighter_removed";
  fighter: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface FightStarted {
  type: "fight_started";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface EndRuled {
  type: "end_ruled";
  winner: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface DamageRuled {
  type: "damage_ruled";
  fighter: string;
  amount: number;
  kind: string;
  as_blow?: boolean;
  location?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface HealingRuled {
  type: "healing_ruled";
  fighter: string;
  amount: number;
  kind?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
/**
 * The dice are rolled once, and each fighter takes the total.
 */
export interface DiceRuled {
  type: "dice_ruled";
  fighters: string[];
  deals: "damage" | "healing";
  dice: string;
  kind?: string | null;
  as_blow?: boolean;
  location?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
/**
 * The same ruling follows for each of several fighters, and the rules wait for the last.
 */
export interface GroupRuled {
  type: "group_ruled";
  count: number;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
/**
 * A bot yields, as it was told to.
 */
export interface MoraleBroke {
  type: "morale_broke";
  fighter: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface ConditionImposed {
  type: "condition_imposed";
  fighter: string;
  condition: string;
  source?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface ConditionLifted {
  type: "condition_lifted";
  fighter: string;
  condition: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface MoveRuled {
  type: "move_ruled";
  fighter: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  hex: [number, number];
  facing?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface ModifierGranted {
  type: "modifier_granted";
  fighter: string;
  modifier: Modifier;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
/**
 * The GM takes back a grant before any check has spent it.
 */
export interface ModifierWithdrawn {
  type: "modifier_withdrawn";
  fighter: string;
  modifier?: Modifier | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
/**
 * A grant to a hidden fighter. Its modifier is sealed.
 */
export interface HiddenModifierGranted {
  type: "hidden_modifier_granted";
  fighter: string;
  modifier?: Modifier | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface OptionsEdited {
  type: "options_edited";
  options: {
    [k: string]: unknown;
  };
  changed: string[];
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface SeatOpened {
  type: "seat_opened";
  seat: string;
  name: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface WebhookChanged {
  type: "webhook_changed";
  active: boolean;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface LinkIssued {
  type: "link_issued";
  seat: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface LinkRevoked {
  type: "link_revoked";
  seat: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface ControlGiven {
  type: "control_given";
  fighter: string;
  control: Control;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface OrdersSet {
  type: "orders_set";
  fighter: string;
  kind: string;
  option: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * A standing order for a fighter whose sheet is hidden.
 */
export interface HiddenOrdersSet {
  type: "hidden_orders_set";
  fighter: string;
  kind?: string | null;
  option?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * Gives each of these fighters the same plan, in place of any that they had.
 */
export interface PlanSet {
  type: "plan_set";
  fighters: string[];
  seat: string;
  kind: string;
  upto: number;
  steps?: PlanStep[] | null;
  until?: Until | null;
  answers?: {
    [k: string]: string[];
  } | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface PlanDropped {
  type: "plan_dropped";
  fighters: string[];
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface ChatPosted {
  type: "chat_posted";
  text: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * Shows that the fighter who joins next was sealed in event `laid`.
 */
export interface ReserveRevealed {
  type: "reserve_revealed";
  fighter: string;
  reserve: string;
  laid: number;
  leaf: string;
  path: string[];
  numbers?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * The first commitment for secret rolls, in a fight whose anchor came without one.
 */
export interface SecretDiceCommitted {
  type: "secret_dice_committed";
  commitment: string;
  nonce: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * The GM lays reserves, moves one or calls one off. Others cannot tell which, nor how many.
 */
export interface SecretKept {
  type: "secret_kept";
  root: string;
  reserves?: Reserve[] | null;
  seed?: string | null;
  called_off?: string | null;
  reason?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * A roll that only `seat` and the GM can read. No rewind voids it.
 */
export interface SecretRolled {
  type: "secret_rolled";
  seat: string;
  next?: string | null;
  fighter?: string | null;
  expression?: string | null;
  label?: string | null;
  needed?: number | null;
  under?: boolean | null;
  link?: string | null;
  throws?: SecretThrow[] | null;
  working?: string | null;
  total?: number | null;
  outcome?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * One pool of a secret roll, or one wave of its explosions.
 */
export interface SecretThrow {
  sides: number;
  faces: number[];
}
/**
 * Words between the GM and `seat`, from whichever of them `by` names.
 */
export interface Whispered {
  type: "whispered";
  seat: string;
  text?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface InitiativeTaken {
  type: "initiative_taken";
  fighter: string;
  place: number;
  total?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface TurnBegan {
  type: "turn_began";
  fighter: string;
  round: number;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface ReactionSpent {
  type: "reaction_spent";
  fighter: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * Phases in which nothing happens are not logged.
 */
export interface PhaseBegan {
  type: "phase_began";
  round: number;
  phase: number;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface ActionDeclared {
  type: "action_declared";
  fighter: string;
  action: string;
  facing: number;
  target?: string | null;
  hex?: [number, number] | null;
  resolves?: number | null;
  weapon?: string | null;
  item?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * Its rolls and results come next.
 */
export interface ActionResolved {
  type: "action_resolved";
  fighter: string;
  action: string;
  early?: boolean;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface ActionAborted {
  type: "action_aborted";
  fighter: string;
  action: string;
  cause: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface TurnPassed {
  type: "turn_passed";
  fighter: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FighterStepped {
  type: "fighter_stepped";
  fighter: string;
  path: [number, number][];
  cause: string;
  facing?: number | null;
  heading?: Heading | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  place?: string | null;
}
export interface WalkEnded {
  type: "walk_ended";
  fighter: string;
  cause: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface FighterTurned {
  type: "fighter_turned";
  fighter: string;
  facing: number;
  towards: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface HitLocated {
  type: "hit_located";
  fighter: string;
  location: number;
  name: string;
  source?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface GrappleSlipped {
  type: "grapple_slipped";
  fighter: string;
  target: string;
  cause: "no_hold_there" | "target_not_prone";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface HoldTaken {
  type: "hold_taken";
  fighter: string;
  target: string;
  location: number;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface ForceApplied {
  type: "force_applied";
  fighter: string;
  target: string;
  force?: number | null;
  total?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface ObjectsDropped {
  type: "objects_dropped";
  fighter: string;
  objects?: string[] | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface ThrowResolved {
  type: "throw_resolved";
  fighter: string;
  target: string;
  row: "0-1" | "10+" | "2-3" | "4-6" | "7-9";
  sweep?: boolean;
  effect?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface WeaponReadied {
  type: "weapon_readied";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  fighter: string;
  name?: string | null;
  holding?: string[] | null;
  derived?: {
    [k: string]: number;
  } | null;
}
export interface ItemDropped {
  type: "item_dropped";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  fighter: string;
  name?: string | null;
  holding?: string[] | null;
  derived?: {
    [k: string]: number;
  } | null;
  item: number;
  /**
   * @minItems 2
   * @maxItems 2
   */
  hex: [number, number];
  cause: string;
  armed?: boolean;
  place?: string | null;
}
export interface WeaponPickedUp {
  type: "weapon_picked_up";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  fighter: string;
  name?: string | null;
  holding?: string[] | null;
  derived?: {
    [k: string]: number;
  } | null;
  item: number;
  weapon?: {
    [k: string]: unknown;
  } | null;
  fired?: number | null;
}
export interface ShotSpent {
  type: "shot_spent";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  fighter: string;
  name?: string | null;
  fired?: number | null;
  left?: number | null;
}
export interface WeaponReloaded {
  type: "weapon_reloaded";
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  fighter: string;
  name?: string | null;
  fired?: number | null;
  left?: number | null;
}
export interface DoorMoved {
  type: "door_moved";
  fighter: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  hex: [number, number];
  open: boolean;
  door: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface DoorRuled {
  type: "door_ruled";
  /**
   * @minItems 2
   * @maxItems 2
   */
  hex: [number, number];
  state: "locked" | "open" | "shut";
  door: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
/**
 * It takes the place of any effect of the same name there.
 */
export interface EffectApplied {
  type: "effect_applied";
  fighter: string | null;
  name: string;
  rounds?: number | null;
  modifier?: number | null;
  favour?: number | null;
  damage?: string | null;
  kind?: string | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
export interface EffectLifted {
  type: "effect_lifted";
  fighter: string | null;
  name: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
/**
 * Its damage comes next.
 */
export interface EffectStruck {
  type: "effect_struck";
  fighter: string;
  name: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface EffectWaned {
  type: "effect_waned";
  fighter: string | null;
  name: string;
  rounds: number;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * The rules bring it on, from an option that everyone can read.
 */
export interface EffectBegan {
  type: "effect_began";
  fighter: string;
  effect: Effect;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * The encounter defines it, for the GM to apply later.
 */
export interface EffectPrepared {
  type: "effect_prepared";
  effect: Effect;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface OrderSet {
  type: "order_set";
  order: string[];
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
  reason?: string | null;
  more?: boolean;
}
/**
 * The sheet's `initiative` was edited, and their total and place follow it.
 */
export interface InitiativeChanged {
  type: "initiative_changed";
  fighter: string;
  place: number;
  total?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * A step onto rough ground takes up the next phase too.
 */
export interface FighterSlowed {
  type: "fighter_slowed";
  fighter: string;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface PlaceTaken {
  type: "place_taken";
  fighter: string;
  place: number;
  total?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
export interface TurnOpened {
  type: "turn_opened";
  fighter: string;
  round: number;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * For a roll of several kinds of dice, which no one of them can show as a hit or a miss.
 */
export interface AttackJudged {
  type: "attack_judged";
  fighter: string;
  target: string;
  hit: boolean;
  under?: boolean;
  total?: number | null;
  needed?: number | null;
  at?: number;
  by?: string | null;
  command?: string | null;
  seal?: string | null;
  sealed_for?: string[];
}
/**
 * All that one command did.
 */
export interface Update {
  type: "update";
  command: string | null;
  by: string | null;
  events: LoggedEvent[];
  head: number;
  changes: {
    [k: string]: unknown;
  };
  prompt: Prompt | null;
  draw: Draw | null;
  finished: boolean;
  narration?: string[];
}
/**
 * The reply to a command that had already taken effect.
 */
export interface Done {
  type: "done";
  command: string;
  head: number;
}
export interface Refused {
  type: "refused";
  command: string | null;
  code: Code;
  message: string;
  field: string | null;
  retry: boolean;
}
/**
 * A signed head. One also follows the update that ends a fight.
 */
export interface Heartbeat {
  type: "heartbeat";
  head: number;
  hash: string;
  key: string;
  signature: string;
}
export interface Presence {
  type: "presence";
  seats: {
    [k: string]: number;
  };
}
/**
 * A sign of life, for a client that cannot send pings of its own.
 */
export interface Pulse {
  type: "pulse";
}
export interface Linked {
  seats: string[];
  base: string;
  shared?: string[];
}
export interface Link {
  seat: string;
  token: string;
  link: string;
}
export interface Created {
  id: string;
  tokens: BySeat;
  links: BySeat;
  warnings: string[];
}
export interface BySeat {
  seats: {
    [k: string]: string;
  };
  gm?: string | null;
  spectator?: string | null;
  invite?: string | null;
}
export interface Listing {
  fights: Row[];
  next: string | null;
}
/**
 * One fight in the archive.
 */
export interface Row {
  id: string;
  head: number;
  created: number;
  updated: number;
  title: string;
  ruleset: string;
  status: "finished" | "live" | "lobby";
  fighters: string[];
  round: number;
  winner: string | null;
  open_disputes: number;
  public: boolean;
  imported: boolean;
  creator: string | null;
  size?: number;
}
export interface Imported {
  id: string;
  tokens: BySeat;
  links: BySeat;
  warnings: string[];
  original: string;
  verdict: "fail" | "pass" | "unchecked";
  checks: {
    [k: string]: Check;
  };
  key: string;
  forkable: boolean;
}
export interface Check {
  verdict: "fail" | "pass" | "unchecked";
  detail: string;
  event?: number | null;
}
export interface Report {
  verdict: "fail" | "pass" | "unchecked";
  first_bad: Fault | null;
  fight: string;
  title: string | null;
  ruleset: string | null;
  rules_version: number | null;
  head: string;
  key: string;
  checks: {
    [k: string]: Check;
  };
  warnings: string[];
  sealed: Sealed;
  rolls: RollEntry[];
  anchors: AnchorEntry[];
  changes: Change[];
  rewinds: RewindEntry[];
  disputes: DisputeEntry[];
  luck: Luck[];
  degraded?: DegradedEntry[];
}
export interface Fault {
  check: string;
  event: number | null;
  problem: string;
}
export interface Sealed {
  hidden?: string[];
  events?: number[];
  withheld?: number[];
}
export interface RollEntry {
  seq: number;
  fighter: string | null;
  purpose: string;
  sides: number;
  faces: number[];
  level: "committed" | "degraded" | "entered" | "sealed" | "unproved" | "witnessed";
  draw: number | null;
  witnesses: string[];
  reroll: boolean;
  sealed: boolean;
  voided?: boolean;
  seen_by_you?: boolean;
  voided_by?: number | null;
  secret?: boolean;
  planned?: boolean;
}
export interface AnchorEntry {
  seq: number;
  reason: string;
  anchor: string;
  length: number;
}
/**
 * A ruling, or anything else done to the fight from outside its rules.
 */
export interface Change {
  seq: number;
  type: string;
  by: string;
  text: string;
  voided?: boolean;
  reason?: string | null;
}
export interface RewindEntry {
  seq: number;
  prompt: number;
  by: string;
  reason: string | null;
  fork: string | null;
  rolls_voided: number;
  voided?: number[];
  restored?: number[];
  dispute?: number | null;
  omitted?: number;
  text?: string;
}
export interface DisputeEntry {
  seq: number;
  roll: number;
  by: string;
  reason: string;
  verdict?: string | null;
  ruled_at?: number | null;
  ruling?: string | null;
}
export interface Luck {
  fighter: string | null;
  name: string;
  entered: boolean;
  rolls: number;
  dice: Die[];
  finding: "high" | "low" | "ordinary" | "too_few" | "uneven";
  p: number | null;
  text: string;
}
export interface Die {
  sides: number;
  dice: number;
  mean: number;
  expected_mean: number;
  faces: {
    [k: string]: number;
  };
  expected_each: number;
}
/**
 * A draw that went ahead without its witnesses' secrets.
 */
export interface DegradedEntry {
  seq: number;
  draw: number | null;
  by: string;
  cause: string;
  silent: string[];
  text: string;
  rolls?: number[];
}
export interface Explanation {
  verdict: "fail" | "pass" | "unchecked";
  conclusion: string;
  fight: string;
  seq: number;
  fingerprint: string;
  key: string;
  text: string;
  fighter: string | null;
  purpose: string;
  target: string | null;
  declared: Told[];
  sides: number;
  faces: number[];
  kept: number[];
  sealed: boolean;
  modifiers: Term[] | null;
  total: number | null;
  needed: number | null;
  outcome: string | null;
  rule: Rule | null;
  followed: Told[];
  level: "committed" | "degraded" | "entered" | "sealed" | "unproved" | "witnessed";
  level_means: string;
  seen_by_you: boolean;
  workings: Workings | null;
  reroll: boolean;
  voided: boolean;
  voided_attempts: Told[];
  changes: Change[];
  disputes: DisputeEntry[];
  warnings: string[];
}
export interface Told {
  seq: number;
  type: string;
  by: string | null;
  text: string;
}
export interface Term {
  source: string;
  value: number;
  kind: string;
  rule: Rule | null;
}
export interface Rule {
  id: string;
  standing: "Core" | "House" | "Ref";
  text: string;
}
export interface Workings {
  anchored: number;
  anchor: string;
  opened: number | null;
  revealed: number;
  previous: string;
  link: string;
  witnesses: Testimony[];
  secrets: string[];
  seed: string;
  words: Word[];
}
export interface Testimony {
  witness: number;
  seat: string;
  commitment: string;
  secret: string | null;
}
export interface Word {
  block: number;
  place: number;
  word: number;
  face: number | null;
  sides?: number;
}
export interface LuckReport {
  luck: Luck[];
}
export interface Reach {
  head: number;
  fighter: string;
  weapons: WeaponReach[];
}
export interface WeaponReach {
  weapon: string;
  ready: boolean;
  hexes: [number, number][];
  covered: [number, number][];
  targets: {
    [k: string]: Aim;
  };
}
/**
 * How one target stands to one weapon.
 */
export interface Aim {
  distance: number;
  prevented: string | null;
  cover: string | null;
}
export interface Place {
  /**
   * @minItems 2
   * @maxItems 2
   */
  hex: [number, number];
  words: string | null;
}
export interface RuleSets {
  rulesets: RuleSetDescription[];
}
export interface RuleSetDescription {
  id: string;
  title: string;
  version: number;
  sheet: {
    [k: string]: unknown;
  };
  options: {
    [k: string]: unknown;
  };
  actions: Action[];
  conditions: ConditionKind[];
  prompts: PromptKind[];
  wound_kinds: string[];
  grants: string[];
  rules: Rule[];
  display: Display;
  takes_effects?: boolean;
  takes_order?: boolean;
  plan_kind?: string | null;
  plan_actions?: string[];
}
export interface Action {
  id: string;
  name: string;
  text: string;
}
export interface ConditionKind {
  id: string;
  name: string;
  text: string;
  out?: boolean;
  needs_source?: boolean;
}
export interface PromptKind {
  id: string;
  name: string;
  orders: string[];
}
export interface Display {
  round_name?: string;
  turn_order?: TurnOrderHint | null;
  countdown?: CountdownHint | null;
  body?: BodyHint | null;
  conditions?: {
    [k: string]: ConditionHint;
  };
  flags?: FlagHint[];
  derived?: {
    [k: string]: string;
  };
  outcomes?: {
    [k: string]: "bad" | "good" | "warn";
  };
  suited_to?: {
    [k: string]: string;
  };
  headings?: string[];
  bookkeeping?: string[];
  consequences?: string[];
  gear?: {
    [k: string]: string;
  };
  plan?: PlanHint;
  softens_blows?: boolean;
}
/**
 * The fighters take turns, in an order that the state holds.
 */
export interface TurnOrderHint {
  order: string;
  current: string;
}
/**
 * Each round counts down through numbered steps to 0, and actions fall due on the way.
 */
export interface CountdownHint {
  name: string;
  current: string;
  first: string;
  declared: string;
  due: string;
}
/**
 * Hits land on a figure of the body.
 */
export interface BodyHint {
  event: string;
  parts: BodyPart[];
}
/**
 * A hit location, drawn as a box. The figure is scaled to fit, so any unit will do.
 */
export interface BodyPart {
  location: number;
  name: string;
  x: number;
  y: number;
  width: number;
  height: number;
}
export interface ConditionHint {
  drawn?: ("held" | "lying") | null;
  preposition?: string;
  source_label?: string;
  remedy?: string | null;
}
/**
 * A label that a fighter wears while one of their fields has a certain value.
 */
export interface FlagHint {
  field: string;
  value: boolean | number | string;
  label: string;
  text: string;
}
/**
 * The actions of a plain plan, in order. Any that the fight's version lacks is left out.
 */
export interface PlanHint {
  first?: string[];
  attacks?: string[];
  arming?: string[];
  closing?: string[];
  last?: string[];
  more?: string[];
}
/**
 * A fight as it stands, or once stood.
 */
export interface Moment {
  head: number;
  hash: string;
  state: State;
  prompt: Prompt | null;
  draw: Draw | null;
  finished: boolean;
}
export interface IssuedKey {
  id: string;
  name: string;
  created: number;
  key: string;
}
export interface Creators {
  keys: Creator[];
}
/**
 * The holder of a creator key.
 */
export interface Creator {
  id: string;
  name: string;
  created: number;
  size?: number;
}
export interface PromptOdds {
  prompt: number | null;
  fighter: string | null;
  options: OptionOdds[];
}
export interface OptionOdds {
  id: string;
  label: string;
  unknown: ("depends_on_answer" | "hidden" | "too_many_branches") | null;
  roll: string | null;
  outcomes: {
    [k: string]: string;
  } | null;
  success: string | null;
  damage: {
    [k: string]: string;
  } | null;
  mean_damage: string | null;
  damage_taken: {
    [k: string]: string;
  } | null;
  mean_damage_taken: string | null;
  conditions: {
    [k: string]: {
      [k: string]: string;
    };
  } | null;
  rows?: {
    [k: string]: string;
  } | null;
  roller?: string | null;
  least_success?: string | null;
}
export interface EventPage {
  events: LoggedEvent[];
  next: number | null;
  head: number;
}
export interface Recap {
  after: number;
  head: number;
  lines: string[];
  omitted: number;
}
/**
 * It follows the log, so it includes stretches that were later rewound.
 */
export interface Timeline {
  head: number;
  turns: Turn[];
  prompts: number[];
  health: {
    [k: string]: [number, number | null, "badly_hurt" | "hurt" | "spent" | "unhurt"][];
  };
}
export interface Turn {
  seq: number;
  round: number;
  fighter: string | null;
}
export interface Summary {
  fight: string;
  title: string;
  ruleset: string;
  parent: string | null;
  head: number;
  status: "finished" | "live" | "lobby";
  winner: string | null;
  rounds: number;
  created: number;
  duration?: number;
  decisions?: number;
  rolls?: number;
  rewinds?: number;
  fighters: Tally[];
}
/**
 * One fighter's part in it.
 */
export interface Tally {
  id: string;
  name: string;
  side: string;
  health: number | null;
  max_health: number | null;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  out: string | null;
  damage_dealt?: number;
  damage_taken?: number;
  healed?: number;
  attacks?: number;
  hits?: number;
  hit_rate?: number | null;
  outcomes?: {
    [k: string]: number;
  };
  conditions?: {
    [k: string]: number;
  };
  final_conditions?: string[];
}
export interface ReadyMadeEncounters {
  encounters: ReadyMadeEncounter[];
}
export interface ReadyMadeEncounter {
  id: string;
  title: string;
  ruleset: string;
  description: string;
  encounter: {
    [k: string]: unknown;
  };
}
export interface Warnings {
  warnings: string[];
  spent?: string[];
}
/**
 * How a fight's webhook is doing. Its address is a password, and is never given out.
 */
export interface WebhookStatus {
  state: "failing" | "off" | "stopped" | "untried" | "working";
  allowed_hosts: string[];
  host?: string | null;
  format?: ("discord" | "json") | null;
  mentions?: {
    [k: string]: string;
  };
  link?: string | null;
  last_post?: number | null;
  last_error?: WebhookError | null;
}
export interface WebhookError {
  at: number;
  message: string;
  status: number | null;
}
export interface CampaignListing {
  campaigns: CampaignRow[];
  next: string | null;
}
export interface CampaignRow {
  id: string;
  title: string;
  ruleset: string;
  created: number;
  updated: number;
  head: number;
  characters: string[];
  creator: string | null;
}
export interface ImportedCampaign {
  id: string;
  title: string;
  ruleset: string;
  created: number;
  head: number;
  hash: string;
  seat: string;
  rules_version: number;
  lasting_conditions: string[];
  rest: string;
  seats: {
    [k: string]: string;
  };
  characters: {
    [k: string]: CampaignCharacter;
  };
  fights: CampaignOuting[];
  previous: string | null;
  next: string | null;
  tokens: BySeat;
  links: BySeat;
  original: string;
  key: string;
}
/**
 * A character. One who is hidden from you has null for `sheet` to `wounds`.
 */
export interface CampaignCharacter {
  id: string;
  name: string;
  side: string;
  control: Control;
  hidden: boolean;
  retired: boolean;
  fight: string | null;
  sheet: {
    [k: string]: unknown;
  } | null;
  derived: {
    [k: string]: number;
  } | null;
  health: number | null;
  max_health: number | null;
  wounds: {
    [k: string]: number;
  } | null;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  conditions: string[];
  effects: Effect[];
  out: string | null;
  lost: boolean;
  rested: number;
}
/**
 * One of a campaign's fights.
 */
export interface CampaignOuting {
  id: string;
  title: string;
  status: "abandoned" | "finished" | "live" | "lobby";
  deleted: boolean;
  began: number;
  party: string[];
  reaches: string[];
  passed_over: string[];
  winner: string | null;
  round?: number | null;
  paused?: boolean;
  awaiting?: AwaitedMove | null;
  standing?: {
    [k: string]: PartyMember;
  };
}
export interface AwaitedMove {
  seat: string | null;
  fighter: string | null;
  name: string | null;
  since: number;
  deadline: number | null;
}
/**
 * How a character is doing in a fight that is under way.
 */
export interface PartyMember {
  health: number | null;
  max_health: number | null;
  shape: "badly_hurt" | "hurt" | "spent" | "unhurt";
  out: string | null;
}
/**
 * The campaign as its GM sees it, with any links that the request made.
 */
export interface ChangedCampaign {
  id: string;
  title: string;
  ruleset: string;
  created: number;
  head: number;
  hash: string;
  seat: string;
  rules_version: number;
  lasting_conditions: string[];
  rest: string;
  seats: {
    [k: string]: string;
  };
  characters: {
    [k: string]: CampaignCharacter;
  };
  fights: CampaignOuting[];
  previous: string | null;
  next: string | null;
  tokens: BySeat;
  links: BySeat;
}
export interface CampaignView {
  id: string;
  title: string;
  ruleset: string;
  created: number;
  head: number;
  hash: string;
  seat: string;
  rules_version: number;
  lasting_conditions: string[];
  rest: string;
  seats: {
    [k: string]: string;
  };
  characters: {
    [k: string]: CampaignCharacter;
  };
  fights: CampaignOuting[];
  previous: string | null;
  next: string | null;
}
export interface CampaignHistory {
  events: CampaignEntry[];
  head: number;
}
/**
 * One event, in words.
 */
export interface CampaignEntry {
  seq: number;
  type: string;
  at: number;
  by: string | null;
  hash: string | null;
  narration: string;
}
export interface CampaignLinks {
  seats: string[];
  base: string;
  webhook: boolean;
}
/**
 * The first frame. A public fight needs no token.
 */
export interface Hello {
  type: "hello";
  token?: string | null;
  /**
   * Send the events past this one; null for no backlog
   */
  after?: number | null;
  /**
   * The hash of event `after`, when resuming
   */
  hash?: string | null;
  /**
   * In JSON, add each event's `body` and `sealed`
   */
  raw?: boolean;
  /**
   * Add plain English for each event
   */
  narrate?: boolean;
  /**
   * Send `presence` frames
   */
  presence?: boolean;
  /**
   * Send a `pulse` frame each second
   */
  pulse?: boolean;
}
/**
 * Choose an option of the open prompt, with whatever it `needs` or `allows`.
 */
export interface AnswerCommand {
  type: "answer";
  prompt: number;
  option: string;
  hex?: [number, number] | null;
  text?: string | null;
  faces?: number[] | null;
  typed_faces?: string | null;
  keep_movement?: boolean;
}
/**
 * Give up. A seat that runs one fighter need not name them.
 */
export interface YieldCommand {
  type: "yield";
  fighter?: string | null;
  reason?: string | null;
}
export interface ChatCommand {
  type: "chat";
  text: string;
}
/**
 * A free roll, such as `4d6kh3+1`. `faces` enters real dice, where the fight uses them.
 */
export interface RollCommand {
  type: "roll";
  dice: string;
  label?: string | null;
  needed?: number | null;
  under?: boolean;
  fighter?: string | null;
  faces?: number[] | null;
  typed_faces?: string | null;
  /**
   * Only this seat and the GM, until `unseal`
   */
  secret?: boolean;
}
/**
 * Always answer this kind of prompt with this action, option or `@default`; null cancels.
 */
export interface SetOrdersCommand {
  type: "set_orders";
  fighter?: string | null;
  kind: string;
  option: string | null;
}
/**
 * Change the given fields. A player may edit their own in the lobby; the GM, any.
 */
export interface EditSheetCommand {
  type: "edit_sheet";
  fighter?: string | null;
  sheet?: {
    [k: string]: unknown;
  };
  name?: string | null;
  side?: string | null;
  reason?: string | null;
}
export interface DisputeCommand {
  type: "dispute";
  roll: number;
  reason: string;
}
/**
 * Witness the dice from this socket.
 */
export interface EnlistCommand {
  type: "enlist";
  commitment: string;
}
/**
 * Move a witness whose connection was lost to this socket.
 */
export interface CarryOnCommand {
  type: "carry_on";
  witness: number;
}
export interface WithdrawCommand {
  type: "withdraw";
  witness: number;
}
/**
 * Answer the open draw, and commit to the next secret.
 */
export interface RevealCommand {
  type: "reveal";
  witness: number;
  secret: string;
  next: string;
}
export interface StartCommand {
  type: "start";
}
export interface PauseCommand {
  type: "pause";
}
export interface ResumeCommand {
  type: "resume";
}
/**
 * End the fight. With no `winner`, the last side in wins, or else it is a draw.
 */
export interface EndCommand {
  reason?: string | null;
  type: "end";
  winner?: string | null;
}
/**
 * A fighter, or with `count` several alike.
 */
export interface Entrant {
  /**
   * Made from the name if left out
   */
  id?: string | null;
  name?: string | null;
  /**
   * A side of their own if left out
   */
  side?: string | null;
  /**
   * See the rule set's `sheet` schema
   */
  sheet?: {
    [k: string]: unknown;
  };
  /**
   * Placed by side if left out
   */
  at?: [number, number] | null;
  /**
   * Towards the nearest foe if left out
   */
  facing?: number | null;
  /**
   * Only the GM and the owner see the sheet
   */
  hidden?: boolean;
  /**
   * By default a player, but for a latecomer the GM
   */
  control?: ("player" | "gm" | "bot") | null;
  /**
   * Lets one player run several; by default the id
   */
  seat?: string | null;
  /**
   * For a bot; sensible by default
   */
  policy?: ("sensible" | "random") | null;
  /**
   * For a bot: when it yields or flees
   */
  morale?: MoraleForm | string | null;
  /**
   * Makes this many, numbered from 1
   */
  count?: number | null;
  /**
   * Damage already taken
   */
  damage?: number;
  /**
   * More of it, by kind of wound
   */
  wounds?: {
    [k: string]: number;
  };
  conditions?: string[];
  /**
   * Only the GM knows of them until `send_in`
   */
  reserve?: boolean;
}
/**
 * When a bot has had enough. With no `leader`, that is when it is badly hurt.
 */
export interface MoraleForm {
  /**
   * With no exit to reach, it yields
   */
  then: "yield" | "flee";
  /**
   * At half of its health or less
   */
  badly_hurt?: boolean | null;
  /**
   * When this fighter is down
   */
  leader?: string | null;
}
export interface AddFightersCommand {
  reason?: string | null;
  type: "add_fighters";
  fighters: Entrant[];
}
/**
 * Take a fighter out, or call off a reserve unseen.
 */
export interface RemoveFighterCommand {
  reason?: string | null;
  type: "remove_fighter";
  fighter?: string | null;
  fighters?: string[];
}
/**
 * With `as_blow`, armour and shock apply.
 */
export interface DamageCommand {
  reason?: string | null;
  type: "damage";
  fighter?: string | null;
  fighters?: string[];
  /**
   * A number, or dice such as 2d6+1
   */
  amount: number | string;
  kind?: string | null;
  as_blow?: boolean;
  location?: number | null;
}
export interface HealCommand {
  reason?: string | null;
  type: "heal";
  fighter?: string | null;
  fighters?: string[];
  /**
   * A number, or dice such as 2d6+1
   */
  amount: number | string;
  kind?: string | null;
}
export interface ApplyConditionCommand {
  reason?: string | null;
  type: "apply_condition";
  fighter?: string | null;
  fighters?: string[];
  condition: string;
  source?: string | null;
}
export interface LiftConditionCommand {
  reason?: string | null;
  type: "lift_condition";
  fighter?: string | null;
  fighters?: string[];
  condition: string;
}
export interface MoveFighterCommand {
  reason?: string | null;
  type: "move_fighter";
  fighter: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  hex: [number, number];
  facing?: number | null;
}
/**
 * Open, shut or lock the door on a hex. Only the GM can open a locked one.
 */
export interface SetDoorCommand {
  reason?: string | null;
  type: "set_door";
  /**
   * @minItems 2
   * @maxItems 2
   */
  hex: [number, number];
  state: "open" | "shut" | "locked";
}
export interface EditOptionsCommand {
  reason?: string | null;
  type: "edit_options";
  options: {
    [k: string]: unknown;
  };
  /**
   * Doors that stay as they now are, whatever the new `terrain` says of them
   */
  keep_doors?: [number, number][];
}
/**
 * Give a named modifier or favour to a fighter's next check.
 */
export interface GrantCommand {
  type: "grant";
  fighter?: string | null;
  fighters?: string[];
  name: string;
  value: number;
  kind?: "modifier" | "favour";
}
/**
 * Take back the latest unspent grant of this name. `value` and `kind` tell namesakes apart.
 */
export interface TakeBackCommand {
  reason?: string | null;
  type: "take_back";
  fighter: string;
  name: string;
  value?: number | null;
  kind?: ("modifier" | "favour") | null;
}
/**
 * With no `fighters`, it is on the whole scene. With only a `name`, it is a label.
 */
export interface ApplyEffectCommand {
  reason?: string | null;
  name: string;
  fighters?: string[];
  /**
   * Added to every check
   */
  modifier?: number;
  /**
   * On every check; negative is slight
   */
  favour?: number;
  /**
   * Dice, rolled once a round and past armour
   */
  damage?: string | number | null;
  /**
   * How long it lasts; blank is until it is lifted
   */
  rounds?: number | null;
  /**
   * The kind of wound that its damage is
   */
  kind?: string | null;
  type: "apply_effect";
}
export interface LiftEffectCommand {
  reason?: string | null;
  type: "lift_effect";
  fighters?: string[];
  name: string;
}
/**
 * Set the turn order. Nobody is skipped or goes twice in this round.
 */
export interface SetOrderCommand {
  reason?: string | null;
  type: "set_order";
  order: string[];
}
/**
 * For a player, a `seat` that does not exist yet is set, and needs a link issued.
 */
export interface HandOverCommand {
  type: "hand_over";
  fighters: string[];
  control: "player" | "gm" | "bot";
  seat?: string | null;
  policy?: ("sensible" | "random") | null;
  morale?: MoraleForm | string | null;
}
export interface RewindCommand {
  reason?: string | null;
  type: "rewind";
  prompt: number;
}
export interface RuleOnDisputeCommand {
  type: "rule_on_dispute";
  dispute: number;
  verdict: "stands" | "upheld" | "rewound";
  reason: string;
}
/**
 * Open one roll, which may be a secret roll, or everything about one fighter.
 */
export interface UnsealCommand {
  type: "unseal";
  roll?: number | null;
  fighter?: string | null;
}
export interface DropWitnessCommand {
  type: "drop_witness";
  witness: number;
}
export interface ReadmitCommand {
  type: "readmit";
  seat: string;
}
/**
 * Let anyone read the fight without a token, or stop that.
 */
export interface PublishCommand {
  type: "publish";
  public?: boolean;
}
/**
 * Say something that only the GM and one seat can read. The GM names the seat in `to`.
 */
export interface WhisperCommand {
  type: "whisper";
  text: string;
  to?: string | null;
}
/**
 * Bring reserves into the fight.
 */
export interface SendInCommand {
  reason?: string | null;
  type: "send_in";
  fighters: string[];
}
export interface StepForm {
  action: string;
  /**
   * A fighter, `@nearest` or `@weakest`
   */
  target?: string | null;
  weapon?: string | null;
}
/**
 * What stops a plan, so that a person is asked.
 */
export interface UntilForm {
  /**
   * Falling to half of their health or less
   */
  badly_hurt?: boolean;
  new_foes?: boolean;
  /**
   * A fighter whom a step names is out
   */
  target_down?: boolean;
  rounds?: number | null;
  conditions?: string[] | string;
}
/**
 * At each of the fighter's turns, take the first step on offer. No `steps` cancels.
 */
export interface SetPlanCommand {
  type: "set_plan";
  fighter?: string | null;
  fighters?: string[];
  steps: StepForm[];
  until?: UntilForm | (string | number)[] | string | number | null;
  /**
   * By kind of reaction, or `*` for the rest: actions to try, or `@default`
   */
  answers?: {
    [k: string]: string[] | string;
  };
}
/**
 * A player who comes to a lobby by its invite.
 */
export interface Joining {
  name: string;
  side?: string;
  sheet?: {
    [k: string]: unknown;
  };
  hidden?: boolean;
}
/**
 * An effect that is in force from the start. Its `fighters` may be names or whole sides.
 */
export interface EncounterEffect {
  name: string;
  fighters?: string[];
  /**
   * Added to every check
   */
  modifier?: number;
  /**
   * On every check; negative is slight
   */
  favour?: number;
  /**
   * Dice, rolled once a round and past armour
   */
  damage?: string | number | null;
  /**
   * How long it lasts; blank is until it is lifted
   */
  rounds?: number | null;
  /**
   * The kind of wound that its damage is
   */
  kind?: string | null;
  /**
   * It waits in the GM's panel until it is applied
   */
  prepared?: boolean;
}
/**
 * The next fight for a party.
 */
export interface Sequel {
  title?: string | null;
  start?: boolean;
  /**
   * By default, the players' fighters
   */
  party?: string[] | null;
  /**
   * Changes to the last fight's options
   */
  options?: {
    [k: string]: unknown;
  };
  /**
   * Those whom the party meets
   */
  fighters?: Entrant[];
  /**
   * Where any of the party stand, by id
   */
  places?: {
    [k: string]: unknown;
  };
  effects?: EncounterEffect[];
}
export interface DrawnMap {
  rows: string | string[];
  legend?: {
    [k: string]: string | LegendEntry;
  };
}
/**
 * What one character of a drawn map stands for: some terrain, or a fighter's place.
 */
export interface LegendEntry {
  kind?: ("wall" | "obstacle" | "door" | "rough" | "exit") | "floor" | null;
  label?: string | null;
  open?: boolean;
  locked?: boolean;
  /**
   * A name or an id
   */
  fighter?: string | null;
}
/**
 * Where to post each hand-over. It is kept with the fight's secrets, never in its log.
 */
export interface Webhook {
  url: string;
  /**
   * A Discord webhook's address is recognised without this
   */
  format?: "json" | "discord";
  /**
   * Discord user ids, by seat
   */
  mentions?: {
    [k: string]: unknown;
  };
}
export interface Encounter {
  ruleset: string;
  title?: string | null;
  /**
   * False opens a lobby
   */
  start?: boolean;
  /**
   * See the rule set's `options` schema
   */
  options?: {
    [k: string]: unknown;
  };
  fighters?: Entrant[];
  effects?: EncounterEffect[];
  webhook?: Webhook | null;
  /**
   * Rows of characters, which give the terrain and the fighters' places
   */
  map?: string | string[] | DrawnMap | null;
  /**
   * What the map's characters stand for
   */
  legend?: {
    [k: string]: string | LegendEntry;
  };
  /**
   * What was skipped or guessed in reading a file; ignored in requests
   */
  warnings?: string[];
}
export interface Fork {
  /**
   * The id of any prompt so far, even one that was rewound
   */
  prompt: number;
  title?: string | null;
}
export interface KeyRequest {
  /**
   * Whom it is for, as a reminder to the host
   */
  name?: string | null;
}
export interface NewCampaign {
  ruleset: string;
  title?: string | null;
  /**
   * Their side is `party` if left out
   */
  characters?: Entrant[];
  /**
   * For each of its fights
   */
  webhook?: Webhook | null;
}
/**
 * A campaign for the party of a finished fight.
 */
export interface PartyCampaign {
  title?: string | null;
  /**
   * By default, the players' fighters
   */
  party?: string[] | null;
}
export interface CampaignTitle {
  title: string;
}
/**
 * An encounter, whose `fighters` are those whom the party meets.
 */
export interface CampaignFight {
  /**
   * The campaign's, if it is given
   */
  ruleset?: string;
  title?: string | null;
  /**
   * False opens a lobby
   */
  start?: boolean;
  /**
   * See the rule set's `options` schema
   */
  options?: {
    [k: string]: unknown;
  };
  fighters?: Entrant[];
  effects?: EncounterEffect[];
  webhook?: Webhook | null;
  /**
   * Rows of characters, which give the terrain and the fighters' places
   */
  map?: string | string[] | DrawnMap | null;
  /**
   * What the map's characters stand for
   */
  legend?: {
    [k: string]: string | LegendEntry;
  };
  /**
   * What was skipped or guessed in reading a file; ignored in requests
   */
  warnings?: string[];
  /**
   * By default, all who are free and can fight
   */
  party?: string[] | null;
  /**
   * Where any of the party stand, by id
   */
  places?: {
    /**
     * @minItems 2
     * @maxItems 2
     */
    [k: string]: [number, number];
  };
  /**
   * Their sides in this fight alone, by id
   */
  sides?: {
    [k: string]: string;
  };
}
/**
 * Characters who join a fight that is under way.
 */
export interface Latecomers {
  party: string[];
  /**
   * Where any of them stand, by id
   */
  places?: {
    /**
     * @minItems 2
     * @maxItems 2
     */
    [k: string]: [number, number];
  };
  /**
   * By default, that of their companions
   */
  sides?: {
    [k: string]: string;
  };
}
export interface Rest {
  hours: number;
  /**
   * By default, all who are not in a fight
   */
  characters?: string[] | null;
}
export interface NewCharacters {
  characters: Entrant[];
}
/**
 * An effect that goes with a character from fight to fight, until it is lifted.
 */
export interface LastingEffect {
  name: string;
  /**
   * Added to every check
   */
  modifier?: number;
  /**
   * On every check; negative is slight
   */
  favour?: number;
  /**
   * Dice, rolled once a round and past armour
   */
  damage?: string | number | null;
  /**
   * The kind of wound that its damage is
   */
  kind?: string | null;
}
/**
 * Changes to a character. What is left out stays as it is.
 */
export interface CharacterEdit {
  name?: string | null;
  side?: string | null;
  /**
   * The fields that change
   */
  sheet?: {
    [k: string]: unknown;
  };
  /**
   * All that they carry of the first kind
   */
  damage?: number | null;
  /**
   * All that they carry, by kind of wound
   */
  wounds?: {
    [k: string]: number;
  };
  conditions?: string[] | null;
  effects?: LastingEffect[] | null;
  hidden?: boolean | null;
  control?: ("player" | "gm" | "bot") | null;
  seat?: string | null;
  policy?: ("sensible" | "random") | null;
  retired?: boolean | null;
  reason?: string | null;
}
export interface CommandFrame {
  type: "command";
  id: string;
  command: Command;
}

/** The events that stand whatever is rewound. */
export const TABLE_EVENTS: Event["type"][] = [
  "chat_posted",
  "control_given",
  "dice_anchored",
  "dispute_ruled",
  "draw_degraded",
  "draw_opened",
  "draw_revealed",
  "effect_prepared",
  "expression_called",
  "fight_continued",
  "fight_created",
  "fight_forked",
  "fight_paused",
  "fight_published",
  "fight_resumed",
  "fighter_concealed",
  "free_roll_called",
  "hidden_orders_set",
  "link_issued",
  "link_revoked",
  "orders_set",
  "plan_dropped",
  "plan_set",
  "reserve_revealed",
  "rewound",
  "roll_disputed",
  "seat_opened",
  "seat_readmitted",
  "secret_dice_committed",
  "secret_kept",
  "secret_revealed",
  "secret_rolled",
  "unsealed",
  "webhook_changed",
  "whispered",
  "witness_enlisted",
  "witness_left",
  "witness_returned"
];

/** Every event type that this release knows. A ruling, like an answer, may call for dice. */
export const EVENT_KINDS: Record<string, "table" | "play" | "ruling"> = {
  "action_aborted": "play",
  "action_declared": "play",
  "action_resolved": "play",
  "attack_judged": "play",
  "chat_posted": "table",
  "condition_began": "play",
  "condition_ended": "play",
  "condition_imposed": "ruling",
  "condition_lifted": "ruling",
  "control_given": "table",
  "damage_healed": "play",
  "damage_ruled": "ruling",
  "damage_taken": "play",
  "dice_anchored": "table",
  "dice_rolled": "play",
  "dice_ruled": "ruling",
  "dispute_ruled": "table",
  "door_moved": "play",
  "door_ruled": "ruling",
  "draw_degraded": "table",
  "draw_opened": "table",
  "draw_revealed": "table",
  "effect_applied": "ruling",
  "effect_began": "play",
  "effect_lifted": "ruling",
  "effect_prepared": "table",
  "effect_struck": "play",
  "effect_waned": "play",
  "end_ruled": "ruling",
  "expression_called": "table",
  "expression_rolled": "play",
  "fight_continued": "table",
  "fight_created": "table",
  "fight_ended": "play",
  "fight_forked": "table",
  "fight_paused": "table",
  "fight_published": "table",
  "fight_resumed": "table",
  "fight_started": "ruling",
  "fighter_concealed": "table",
  "fighter_joined": "ruling",
  "fighter_moved": "play",
  "fighter_removed": "ruling",
  "fighter_slowed": "play",
  "fighter_stepped": "play",
  "fighter_turned": "play",
  "fighter_yielded": "ruling",
  "force_applied": "play",
  "free_roll_called": "table",
  "grapple_slipped": "play",
  "group_ruled": "ruling",
  "healing_ruled": "ruling",
  "hidden_modifier_granted": "ruling",
  "hidden_orders_set": "table",
  "hit_located": "play",
  "hold_taken": "play",
  "initiative_changed": "play",
  "initiative_taken": "play",
  "item_dropped": "play",
  "link_issued": "table",
  "link_revoked": "table",
  "modifier_granted": "ruling",
  "modifier_withdrawn": "ruling",
  "modifiers_spent": "play",
  "morale_broke": "ruling",
  "move_ruled": "ruling",
  "option_chosen": "play",
  "options_edited": "ruling",
  "order_set": "ruling",
  "orders_set": "table",
  "phase_began": "play",
  "place_taken": "play",
  "plan_dropped": "table",
  "plan_set": "table",
  "prompt_opened": "play",
  "prompt_withdrawn": "play",
  "reaction_spent": "play",
  "reserve_revealed": "table",
  "rewound": "table",
  "roll_disputed": "table",
  "seat_opened": "table",
  "seat_readmitted": "table",
  "secret_dice_committed": "table",
  "secret_kept": "table",
  "secret_revealed": "table",
  "secret_rolled": "table",
  "sheet_edited": "ruling",
  "shot_spent": "play",
  "throw_resolved": "play",
  "turn_began": "play",
  "turn_opened": "play",
  "turn_passed": "play",
  "unsealed": "table",
  "walk_ended": "play",
  "weapon_picked_up": "play",
  "weapon_readied": "play",
  "weapon_reloaded": "play",
  "webhook_changed": "table",
  "whispered": "table",
  "witness_enlisted": "table",
  "witness_left": "table",
  "witness_returned": "table",
  "worked_out": "play"
};
