// All that the screens may know. Only the link writes to it.

import { batch, computed, signal } from "@preact/signals";
import type {
  Decision,
  Event,
  Hand,
  Move,
  Round,
  RoundResult,
  Snapshot,
  Table,
  Update,
} from "../generated/blondes/v1/game_pb";
import type { Reason, TableSummary } from "../generated/blondes/v1/table_pb";

export type Status =
  /** The door has no table yet, or has not answered. It is asked again and again. */
  | "seeking"
  /** The door has several `offers`: `choose` one. */
  | "choosing"
  /** There is an `offer`, and she has no place at it: `sit` or `watch`. */
  | "outside"
  /** Her place is asked for, or is being found again after a reload. There is no `table` yet. */
  | "joining"
  | "live"
  /** The stream is lost. `view` stays as it last was. */
  | "reconnecting"
  /** Connected, but too few keepers are in reach for a move to count. */
  | "stalled"
  /** See `ending`. Nothing more is sent until she asks. */
  | "ended";

/** After "over", the end of a party, `view` keeps its podium. */
export type Ending = "removed" | "replaced" | "left" | "closed" | "over";

/** The table as she sees it at one moment. It is replaced, never changed. */
export interface View {
  readonly viewerId: string;
  readonly table?: Table;
  readonly round?: Round;
  readonly hand?: Hand;
  readonly decision?: Decision;
  /** Of this round. */
  readonly moves: readonly Move[];
  /** Of this match. */
  readonly results: readonly RoundResult[];
}

export interface Change {
  readonly before: View;
  readonly after: View;
  readonly events: readonly Event[];
  /** Anything may have happened since `before`, and there are no events to tell it. */
  readonly snapshot: boolean;
}

const NOTHING: View = { viewerId: "", moves: [], results: [] };

/** This is the big screen: a spectator that needs no touch. */
export const isTv = location.pathname === "/tv";

export const status = signal<Status>("seeking");
export const ending = signal<Ending | undefined>(undefined);
/** Since when no door has answered, by `performance.now()`. */
export const lostSince = signal<number | undefined>(undefined);
/** Set while her stream is open, and aborted when it ends. */
export const connection = signal<AbortSignal | undefined>(undefined);

export const offers = signal<readonly TableSummary[]>([]);
/** The table that `sit` and `watch` ask for. Kept fresh while she is outside. */
export const offer = signal<TableSummary | undefined>(undefined);
/** She has no good ticket, and the table has a passphrase. */
export const needsPassphrase = signal(false);
/** Why she was last refused a place. */
export const refusal = signal<Reason | undefined>(undefined);

export const view = signal(NOTHING);
export const viewerId = computed(() => view.value.viewerId);
export const table = computed(() => view.value.table);
export const round = computed(() => view.value.round);
export const hand = computed(() => view.value.hand);
export const decision = computed(() => view.value.decision);
export const moves = computed(() => view.value.moves);
export const results = computed(() => view.value.results);

/** The id of the decision to which she has sent an answer that was not refused. */
export const answered = signal("");
/** Her answer to `decision` has been on its way for long enough to show it. */
export const answering = computed(() => answered.value === decision.value?.id);

/** When the clock runs out, by `performance.now()`. */
export const deadline = signal<number | undefined>(undefined);
/** When a party's next match starts, by `performance.now()`. */
export const nextMatchAt = signal<number | undefined>(undefined);
/** The last takeover: the name of the player on the new host, and when, by `performance.now()`. */
export const hostChange = signal<{ name: string; at: number } | undefined>(undefined);

const listeners = new Set<(change: Change) => void>();

/** Calls back once the signals hold `after`, and before it is drawn. Returns a way to stop. */
export function onChange(listener: (change: Change) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function takeSnapshot({ viewerId, table, round, hand, decision, moves, results }: Snapshot): void {
  show({ viewerId, table, round, hand, decision, moves, results }, [], true);
}

export function takeUpdate({ table, round, hand, decision, events }: Update): void {
  const before = view.value;
  let { moves, results } = round ? before : NOTHING;
  for (const { kind } of events) {
    if (kind.case === "matchStarted") results = [];
    if (kind.case === "roundStarted") moves = [];
    if (kind.case === "moved") moves = [...moves, kind.value];
    if (kind.case === "roundEnded") results = [...results, kind.value];
  }
  show({ viewerId: before.viewerId, table: table ?? before.table, round, hand, decision, moves, results }, events);
}

export function clearView(): void {
  show(NOTHING, [], true);
}

function show(after: View, events: readonly Event[], snapshot = false): void {
  const before = view.value;
  const now = performance.now();
  const inMs = (ms?: number) => (ms === undefined ? undefined : now + ms);
  batch(() => {
    view.value = after;
    deadline.value = inMs(after.round?.timeLeftMs);
    if (after.table !== before.table) nextMatchAt.value = inMs(after.table?.party?.nextMatchInMs);
  });
  for (const listener of listeners) {
    try {
      listener({ before, after, events, snapshot });
    } catch (error) {
      // A fault in an animation must not pass for a broken stream.
      setTimeout(() => {
        throw error;
      });
    }
  }
}
