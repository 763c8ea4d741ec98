// Her place at a table, as this browser remembers it. It is read afresh each time, since another tab may change it.

import { arrival, originOf, WORD } from "./address";
import { clearFragment, recall, recallInTab, remember, rememberInTab } from "./memory";
import { isTv } from "./state";

export interface Place {
  tableId: string;
  /** The party's other tables, by which she came to this one. Their QR codes lead to this place too. */
  formerIds: string[];
  ticket: string;
  token: string;
  /** Who she is in the standings. It outlives the token, so that she can go home and come back. */
  playerKey: string;
  /** She has asked for it, and has been neither refused nor shown out. */
  wanted: boolean;
  name: string;
  spectator: boolean;
  doors: string[];
  hostPin: string;
  /** The match after which she asked for another. A new host has not heard that. */
  rematchOf: string;
  /** Set while she watches and wants a seat: the id of the player who she says she is, or else empty. */
  wish?: string;
}

/** More than the tables of an evening. */
const MAX_PLACES = 12;
/** Six keepers with a few addresses each. Each door costs a request when hers is lost. */
const MAX_DOORS = 32;
/** More than a party has tables. */
const MAX_FORMER_IDS = 32;

// A TV's places stay in its tab, so that it never takes the seat of a player who uses the same browser.
const [load, store] = isTv ? [recallInTab, rememberInTab] : [recall, remember];

function checked(value: unknown): Place {
  const given: Partial<Record<keyof Place, unknown>> = Object.assign({}, value);
  const text = (field: unknown) => (typeof field === "string" ? field : "");
  const word = (field: unknown) => (WORD.test(text(field)) ? text(field) : "");
  const list = (field: unknown, most: number) => (Array.isArray(field) ? [...new Set(field)].slice(0, most) : []);
  return {
    tableId: word(given.tableId),
    formerIds: list(given.formerIds, MAX_FORMER_IDS).map(word).filter(Boolean),
    ticket: word(given.ticket),
    token: word(given.token),
    playerKey: text(given.playerKey),
    wanted: given.wanted === true && Boolean(word(given.tableId) && word(given.token)),
    name: text(given.name),
    spectator: given.spectator === true,
    doors: list(given.doors, MAX_DOORS).flatMap((door) => originOf(text(door)) ?? []),
    hostPin: text(given.hostPin),
    rematchOf: text(given.rematchOf),
    wish: typeof given.wish === "string" ? given.wish : undefined,
  };
}

function places(): Place[] {
  const stored = load("places");
  return Array.isArray(stored) ? stored.map(checked) : [];
}

function idsOf({ tableId, formerIds }: Place): unknown[] {
  return [tableId, ...formerIds];
}

/** By default, at this tab's table. */
export function place(tableId = recallInTab("table")): Place {
  return places().find((each) => idsOf(each).includes(tableId)) ?? checked({ tableId });
}

export function note(changes: Partial<Place>): void {
  const before = place();
  const after = { ...before, ...changes };
  const formerIds = [...after.formerIds, ...idsOf(before)].filter((id) => id !== after.tableId);
  const changed = checked({ ...after, formerIds });
  const others = places().filter((each) => !idsOf(changed).includes(each.tableId));
  store("places", [changed, ...others].slice(0, MAX_PLACES));
}

export function turnTo(tableId: string): void {
  rememberInTab("table", tableId);
}

export function giveUpPlace(): void {
  note({ token: "", wanted: false, hostPin: "", rematchOf: "", wish: undefined });
}

/** Takes in what the address brought. */
export function arrive(): void {
  const carried = checked(arrival.luggage?.place);
  if (carried.tableId) {
    turnTo(carried.tableId);
    note(carried);
  } else if (arrival.tableId) {
    // All of a party's tables have one ticket.
    turnTo(places().find(({ ticket }) => ticket === arrival.ticket)?.tableId ?? arrival.tableId);
    note(arrival.ticket ? { ticket: arrival.ticket } : {});
  }
  clearFragment();
}

/** `crypto.randomUUID` needs a secure context, which a LAN address is not. */
export function randomWord(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
