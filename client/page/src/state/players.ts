/** Who is who at the table, worked out from the link's view. */

import { computed } from "@preact/signals";
import type { Sitter } from "../art/portrait";
import * as link from "../link";
import { Phase, type Player, type Spectator, Title } from "../link";

// The host only tells the titles of the round in play, and other rounds may have had other numbers of players.
const { BRUNE, CHATAIN, AUBURN, ROUSSE, VENITIENNE, BLONDE } = Title;
const TITLES: Record<number, Title[] | undefined> = {
  3: [BRUNE, CHATAIN, BLONDE],
  4: [BRUNE, CHATAIN, ROUSSE, BLONDE],
  5: [BRUNE, CHATAIN, AUBURN, ROUSSE, BLONDE],
  6: [BRUNE, CHATAIN, AUBURN, ROUSSE, VENITIENNE, BLONDE],
};

/** Without the places that were dropped. */
export const players = computed(() => link.table.value?.players.filter(({ dropped }) => !dropped) ?? []);
export const phase = computed(() => link.table.value?.phase);
export const me = computed(() => playerOf(link.viewerId.value));
export const meWatching = computed(() => link.table.value?.spectators.find(({ id }) => id === link.viewerId.value));
export const audience = computed(() => link.table.value?.spectators.filter((each) => !isScreen(each)) ?? []);

export const freeSeats = computed(() => Math.max(0, (link.table.value?.settings?.seats ?? 0) - players.value.length));

export const inRound = computed(() => phase.value === Phase.TRIBUTE || phase.value === Phase.TRICKS);
export const inMatch = computed(() => inRound.value || phase.value === Phase.BETWEEN_ROUNDS);

/** She may do what the owner may. */
export const steers = computed(() => {
  const table = link.table.value;
  return Boolean(table) && [table?.ownerId, table?.party?.organiserId].includes(link.viewerId.value);
});

/** The players' ids from the Brune down. A round's result already gives the next titles. */
export const titleOrder = computed(() => {
  const round = link.round.value;
  if (!round || phase.value === Phase.FINISHED) return link.table.value?.podium ?? [];
  return phase.value === Phase.BETWEEN_ROUNDS
    ? round.finish.map((seat) => round.playerIds[seat] ?? "")
    : round.playerIds;
});
export const myTitle = computed(() => titleOf(link.viewerId.value));

/** Those who have a decision to make. */
export const awaited = computed((): Player[] => {
  const round = link.round.value;
  if (!round || !inMatch.value) return [];
  const receivers = round.exchanges.filter(({ done }) => !done).map(({ receiver }) => receiver);
  const seats = phase.value === Phase.TRIBUTE ? receivers : [round.turn ?? round.finish[0]];
  return seats.flatMap((seat) => playerAt(seat) ?? []);
});

/** The table waits for her, and she can answer. */
export const myTurn = computed(
  () => Boolean(link.decision.value) && link.status.value === "live" && !me.value?.standIn && !link.answering.value,
);

export function playerOf(id?: string): Player | undefined {
  return link.table.value?.players.find((each) => each.id === id);
}

export function playerAt(seat = -1): Player | undefined {
  return playerOf(link.round.value?.playerIds[seat]);
}

/** She may be at another table by now, or only in the standings. */
const names = computed(() => {
  const table = link.table.value;
  const scored = [...(table?.standings ?? []), ...(table?.party?.standings ?? [])];
  const rooms = table ? [...(table.party?.tables ?? []), table] : [];
  return new Map([
    ...scored.map(({ playerId, name }) => [playerId, name] as const),
    ...rooms.flatMap((room) => [...room.spectators, ...room.players]).map(({ id, name }) => [id, name] as const),
  ]);
});

export function nameOf(id = ""): string {
  return names.value.get(id) ?? "?";
}

export function nameAt(seat = -1): string {
  return nameOf(link.round.value?.playerIds[seat]);
}

export function titleAt(place: number, among = titleOrder.value.length): Title {
  return TITLES[among]?.[place] ?? Title.UNSPECIFIED;
}

export function titleOf(id: string): Title {
  return titleAt(titleOrder.value.indexOf(id));
}

export function sitter(id: string, title = titleOf(id)): Sitter {
  const player = playerOf(id);
  return { name: nameOf(id), title, robot: Boolean(player?.houseBot), asleep: player?.connected === false };
}

/** A TV is a spectator too, and is known only by the name that it takes. */
export function isScreen({ name, wantsSeat }: Spectator): boolean {
  return !wantsSeat && /^TV( \d+)?$/.test(name);
}
