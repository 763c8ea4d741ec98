// Keeps her stream open, through sleep, takeovers and lost doors, until the table refuses her for good.

import { batch } from "@preact/signals";
import { Reason, type WatchResponse } from "../generated/blondes/v1/table_pb";
import { resumeActions } from "./actions";
import { as, CALL_MS, passes, reasonOf, service } from "./calls";
import { moveIfLost } from "./doors";
import { note, place } from "./place";
import { awake } from "./sleep";
import { connection, hostChange, isTv, lostSince, status, takeSnapshot, takeUpdate, view } from "./state";
import { pause, until, within } from "./waiting";

/** A heartbeat comes each second. Once one is this late, the doors are asked, while the stream is still listened to. */
const DOUBT_MS = 1600;
/** A door ends a stream whose host has been silent for 2.2 s. */
const SILENCE_MS = 2600;
/** Slow Wi-Fi gets two round trips more, up to this. */
const MAX_SLACK_MS = 3000;
/** The wait between tries starts at nothing, and grows by this. */
const RETRY_STEP_MS = 200;
const MAX_RETRY_MS = 2000;
/** A laptop that has just restarted opens its door a moment before it resumes its match. */
const TRIES_AT_AN_UNKNOWN_TABLE = 6;

const TRAITS = { sleeps: !isTv, moves: true, features: ["*"] };

let slackMs = 0;

/** Resolves to the refusal, or to nothing when the party is over or `stop` is aborted. */
export async function follow(passphrase: string, stop: AbortSignal): Promise<Reason | undefined> {
  // A search that outlived a refusal could move a replaced tab, which would then take the seat back.
  const following = within(stop);
  return reconnect(passphrase, following.signal).finally(() => following.abort());
}

async function reconnect(passphrase: string, stop: AbortSignal): Promise<Reason | undefined> {
  let [failures, unknown] = [0, 0];
  let search: AbortController | undefined;
  const searchDoors = () => {
    if (search && !search.signal.aborted) return;
    const own = within(stop);
    search = own;
    moveIfLost(slackMs, own.signal).then(() => own.abort());
  };
  const heard = () => {
    [failures, unknown] = [0, 0];
    search?.abort();
  };

  for (;;) {
    await until(() => awake.value, stop);
    if (stop.aborted) return undefined;
    if (!place().wanted) return Reason.LEFT;
    const reason = await listen(passphrase, stop, heard, searchDoors);
    if (stop.aborted || view.value.table?.party?.over) return undefined;
    if (reason === Reason.NO_SUCH_TABLE ? ++unknown >= TRIES_AT_AN_UNKNOWN_TABLE : !passes(reason)) return reason;
    // A change of tables is no trouble: the old one stays on show until the new one comes.
    if (reason !== Reason.MOVED) {
      batch(() => {
        status.value = view.value.table ? "reconnecting" : "joining";
        lostSince.value = awake.value ? (lostSince.value ?? performance.now()) : undefined;
      });
      if (!awake.value) continue;
      searchDoors();
    }
    await pause(Math.min(failures++ * RETRY_STEP_MS, MAX_RETRY_MS), stop);
  }
}

/** One Join and one Watch. Joining again is harmless, and finds her a place if hers was freed or forgotten. */
async function listen(passphrase: string, stop: AbortSignal, heard: () => void, doubt: () => void): Promise<Reason> {
  const line = within(stop);
  until(() => !awake.value, line.signal).then(() => line.abort());
  let [doubting, watchdog] = [0, 0];
  const expectWithin = (ms: number) => {
    clearInterval(doubting);
    clearTimeout(watchdog);
    doubting = setInterval(doubt, DOUBT_MS + slackMs);
    watchdog = setTimeout(() => line.abort(), ms + slackMs);
  };
  // Before the first message a silence may be an election, which the door is waiting out.
  expectWithin(CALL_MS);
  try {
    const { tableId, name, token, playerKey, spectator, ticket } = place();
    const proof = passphrase ? { passphrase } : { ticket };
    const request = { table: tableId, name, token, playerKey, spectator, ...proof, ...TRAITS };
    const joined = await service.join(request, { signal: line.signal });
    note({ tableId: joined.tableId });
    const asked = performance.now();
    for await (const message of service.watch({}, as(place(), line.signal))) {
      if (line.signal.aborted) break;
      if (connection.value !== line.signal) slackMs = Math.min(2 * (performance.now() - asked), MAX_SLACK_MS);
      expectWithin(SILENCE_MS);
      heard();
      take(message, line.signal);
      if (view.value.table?.party?.over) break;
    }
    return Reason.NOT_HOST;
  } catch (error) {
    return reasonOf(error);
  } finally {
    clearInterval(doubting);
    clearTimeout(watchdog);
    line.abort();
    if (connection.value === line.signal) connection.value = undefined;
  }
}

function take({ kind }: WatchResponse, line: AbortSignal): void {
  const wish = kind.case === "snapshot" ? place().wish : undefined;
  batch(() => {
    if (kind.case === "snapshot") takeSnapshot(kind.value);
    if (kind.case === "update") takeUpdate(kind.value);
    const stalled = kind.case === "heartbeat" ? kind.value.stalled : view.value.table?.stalled;
    status.value = stalled ? "stalled" : "live";
    lostSince.value = undefined;
    connection.value = line;
    if (kind.case && kind.case !== "heartbeat" && kind.value.table) noteTable();
  });
  if (kind.case === "snapshot") resumeActions(wish);
}

/** Keeps what she would need to come back, here or at another door. */
function noteTable(): void {
  const { table, viewerId } = view.value;
  if (!table) return;
  const before = place();
  const player = table.players.find(({ id }) => id === viewerId);
  const watcher = table.spectators.find(({ id }) => id === viewerId);
  const hostPin = table.host?.node?.pin ?? before.hostPin;
  if (before.hostPin && before.hostPin !== hostPin) {
    hostChange.value = { name: table.host?.name ?? "", at: performance.now() };
  }
  note({
    name: (player ?? watcher)?.name ?? before.name,
    spectator: !player,
    wish: watcher?.wantsSeat ? watcher.claimedPlayerId : undefined,
    // A host that runs 1.0.0 sends none.
    ticket: table.ticket || before.ticket,
    // The party's own door is not among those of a table that has gone on without it.
    doors: [...table.doors, ...before.doors],
    hostPin,
  });
}
