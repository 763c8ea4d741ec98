/** Seats that change hands: who asks the owner for one, and which can be given or claimed. */

import { computed, signal } from "@preact/signals";
import * as link from "../link";
import { act, giveSeat } from "./commands";
import { otherTables } from "./evening";
import { audience, me, meWatching, players, steers } from "./players";

/** The keys of the banners that she has put away. */
export const dismissed = signal<readonly string[]>([]);
export const keyOf = ({ id, claimedPlayerId }: link.Spectator) => `${id} ${claimedPlayerId}`;

/** At any table of the party. */
export const absentees = computed(() =>
  [...players.value, ...otherTables.value.flatMap((table) => table.players)].filter(
    (each) => !each.connected && each !== me.value,
  ),
);

export const givable = computed(() => {
  const promised = audience.value.map((each) => each.promisedPlayerId);
  return players.value.filter(({ id, houseBot, connected }) => (houseBot || !connected) && !promised.includes(id));
});

/** A host that runs 1.0.0 can only give a seat away. */
export const hostAdmits = computed(() => link.table.value?.hostFeatures.includes("changing-company"));

export function awaitsAYes({ wantsSeat, wait, promisedPlayerId }: link.Spectator): boolean {
  return wantsSeat && !wait && !promisedPlayerId;
}

/** The spectator whom she is asked about, a claim first. */
export const request = computed(() => {
  const asking = audience.value.filter(
    (each) => steers.value && awaitsAYes(each) && each !== meWatching.value && !dismissed.value.includes(keyOf(each)),
  );
  return (
    asking.find((each) => each.claimedPlayerId) ?? (hostAdmits.value || givable.value.length ? asking[0] : undefined)
  );
});

export function sayYes({ id, claimedPlayerId }: link.Spectator): Promise<boolean> {
  return claimedPlayerId ? giveSeat(claimedPlayerId, id) : act({ case: "admit", value: { spectatorId: id } });
}
