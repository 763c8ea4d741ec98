// Her visit, from the scan to the way out.
//
//   seeking → choosing → outside → joining → live ⇄ reconnecting, stalled → ended
//
// While she wants no place, the door is asked for its tables. While she wants one, stream.ts follows it. A refusal
// leads back outside, or to an ending. The TV makes each of her choices by itself.

import { batch } from "@preact/signals";
import { Reason, type TableSummary } from "../generated/blondes/v1/table_pb";
import { step } from "./actions";
import { as, CALL_MS, passes, reasonOf, service, startNewRun } from "./calls";
import { serves } from "./doors";
import { cushionBack } from "./memory";
import { arrive, giveUpPlace, note, place, randomWord, turnTo } from "./place";
import { preference } from "./preferences";
import { awake } from "./sleep";
import {
  clearView,
  type Ending,
  ending,
  isTv,
  lostSince,
  needsPassphrase,
  offer,
  offers,
  refusal,
  status,
  table,
} from "./state";
import { follow } from "./stream";
import { pause, until, within } from "./waiting";

const ASK_EVERY_MS = 1500;
/** Wrong guesses are limited by address. */
const TV_RETRY_MS = 5000;
const LEAVE_TRIES = 5;
const TV_NAME = "TV";

const ENDINGS: Partial<Record<Reason, Ending>> = {
  [Reason.REMOVED]: "removed",
  [Reason.REPLACED]: "replaced",
  [Reason.LEFT]: "left",
  [Reason.TABLE_CLOSED]: "closed",
  [Reason.NO_SUCH_TABLE]: "closed",
};

let running = new AbortController();
/** Never stored: once she is in, the table's ticket stands for it. */
let passphrase = "";
/** A table that the TV is not to go back to. */
let doneWith = "";

export function start(): void {
  arrive();
  cushionBack(() => place().wanted);
  // A second scan may land in this very tab, where only the fragment changes.
  addEventListener("hashchange", () => location.hash && location.reload());
  restart();
}

export function choose(tableId: string): void {
  turnTo(tableId);
  refusal.value = undefined;
  restart();
}

export function sit(name: string, passphrase = ""): void {
  enter(name, passphrase, false);
}

export function watch(name: string, passphrase = ""): void {
  enter(name, passphrase, true);
}

export async function leave(): Promise<void> {
  const hers = place();
  running.abort();
  giveUpPlace();
  end("left");
  for (let tries = 0; tries < LEAVE_TRIES; tries++) {
    const reason = await service.leave({}, { ...as(hers), timeoutMs: CALL_MS }).then(() => undefined, reasonOf);
    if (!reason || reason === Reason.UNKNOWN_TOKEN || !passes(reason)) return;
    await pause(ASK_EVERY_MS);
  }
}

/** From another tab. */
export function takeSeatBack(): void {
  startNewRun();
  restart();
}

/** After an ending, goes back to the door as a newcomer. */
export function startOver(): void {
  // The seat that another tab holds is still hers.
  if (ending.value !== "replaced") giveUpPlace();
  takeSeatBack();
}

function enter(name: string, given: string, spectator: boolean): void {
  if (status.value !== "outside") return;
  step();
  preference("name", "").value = name.trim();
  passphrase = given;
  want(name.trim(), spectator);
  restart();
}

/** The token is stored before Join is sent, so that a lost reply cannot seat her twice. */
function want(name: string, spectator: boolean): void {
  const { tableId, token, playerKey } = place();
  // A phone that is lent to somebody of another name is another person's.
  const key = `${playerKey.split(" ")[0] || randomWord()} ${name.toLowerCase()}`;
  note({
    tableId: offer.value?.id ?? tableId,
    wanted: true,
    token: token || randomWord(),
    playerKey: key,
    name,
    spectator,
  });
}

function restart(): void {
  running.abort();
  running = new AbortController();
  if (status.value === "ended") {
    batch(() => {
      clearView();
      status.value = "seeking";
      ending.value = undefined;
    });
  }
  visit(running.signal);
}

async function visit(stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    await (place().wanted ? attend(stop) : lookAround(stop));
    if (status.value === "ended" && !isTv) return;
  }
}

async function attend(stop: AbortSignal): Promise<void> {
  batch(() => {
    clearView();
    status.value = "joining";
    ending.value = refusal.value = undefined;
  });
  const reason = await follow(passphrase, stop);
  if (stop.aborted) return;
  const how = reason ? ENDINGS[reason] : "over";
  if (!how || (reason === Reason.NO_SUCH_TABLE && !table.value)) {
    note({ wanted: false, ...(isTv && reason === Reason.WRONG_TICKET && { ticket: "" }) });
    batch(() => {
      clearView();
      refusal.value = how ? undefined : reason;
      status.value = offer.value ? "outside" : "seeking";
    });
    if (isTv) await pause(TV_RETRY_MS, stop);
    return;
  }
  if (isTv && (how === "removed" || how === "over")) doneWith = place().tableId;
  if (isTv || how === "left") giveUpPlace();
  end(how);
}

function end(how: Ending): void {
  batch(() => {
    ending.value = how;
    status.value = "ended";
    lostSince.value = undefined;
  });
}

async function lookAround(stop: AbortSignal): Promise<void> {
  const reply = await service.describe({}, { signal: stop, timeoutMs: CALL_MS }).catch(() => undefined);
  await turnToParty(reply?.tables ?? [], stop);
  if (stop.aborted) return;
  lostSince.value = reply || status.value === "ended" ? undefined : (lostSince.value ?? performance.now());
  if (reply) batch(() => consider(reply.tables.filter(({ id }) => place(id).tableId !== doneWith)));
  if (place().wanted) return;
  await pause(ASK_EVERY_MS, stop);
  await until(() => awake.value, stop);
}

/** A party lists one of its tables, and its QR code may name another. */
async function turnToParty(tables: TableSummary[], stop: AbortSignal): Promise<void> {
  const { tableId, ticket } = place();
  const party = tables.find((each) => each.party);
  if (!party || !ticket || tables.some(isHers)) return;
  const asking = within(stop);
  pause(CALL_MS, asking.signal).then(() => asking.abort());
  if (await serves(location.origin, tableId, asking.signal)) {
    turnTo(party.id);
    note({ ticket });
  }
  asking.abort();
}

function isHers({ id }: TableSummary): boolean {
  return place(id).tableId === place().tableId;
}

/** What she was refused for no longer holds. */
function relents({ freeSeats, botSeats, locked }: TableSummary): boolean {
  if (refusal.value === Reason.LOCKED) return !locked;
  return (refusal.value === Reason.TABLE_FULL || refusal.value === Reason.MATCH_UNDER_WAY) && freeSeats + botSeats > 0;
}

function consider(tables: TableSummary[]): void {
  const chosen =
    tables.find(isHers) ??
    tables.find(({ id }) => place(id).wanted) ??
    (isTv ? tables.find(({ hasPassphrase }) => !hasPassphrase) : undefined) ??
    (isTv || tables.length === 1 ? tables[0] : undefined);
  // The TV keeps the last podium on show until there is something else to see.
  if (!chosen && status.value === "ended" && ending.value !== "closed") return;
  if (!chosen || !isHers(chosen) || relents(chosen)) refusal.value = undefined;
  if (chosen) turnTo(chosen.id);
  const doubted = refusal.value === Reason.WRONG_TICKET || refusal.value === Reason.WRONG_PASSPHRASE;
  if (table.value) clearView();
  offers.value = tables;
  offer.value = chosen;
  needsPassphrase.value = Boolean(chosen?.hasPassphrase) && (doubted || !place().ticket);
  ending.value = undefined;
  status.value = chosen ? "outside" : tables.length ? "choosing" : "seeking";
  if (isTv && chosen && !needsPassphrase.value) want(TV_NAME, true);
}
