/** The party that this table is part of: its other tables, its standings, and who steers it. */

import { computed } from "@preact/signals";
import * as link from "../link";
import { type PartyTable, Phase } from "../link";
import { players, steers } from "./players";

export const party = computed(() => link.table.value?.party);
export const tables = computed(() => party.value?.tables ?? []);
export const severalTables = computed(() => tables.value.length > 1);
export const ranking = computed(() => party.value?.standings ?? []);
export const otherTables = computed(() => tables.value.filter(({ number }) => number !== party.value?.tableNumber));

/** The people who are to play the next match. This table's own list is fresher than its overview. */
export const guests = computed(() => {
  const here = { players: players.value, spectators: link.table.value?.spectators ?? [] };
  return [here, ...otherTables.value].flatMap((table) => [
    ...table.players.filter(({ houseBot }) => !houseBot),
    ...table.spectators.filter(({ wait }) => wait),
  ]);
});

/** One that another laptop hosts has no phase, and has not finished either. */
export const othersPlay = computed(() => otherTables.value.some((table) => plays(table) || !table.phase));

export const organises = computed(() => party.value?.organiserId === link.viewerId.value);
/** She may start, configure, lock and renew the code. With several tables, an owner may not. */
export const presides = computed(() => (severalTables.value ? organises.value : steers.value));

export function plays({ phase }: PartyTable): boolean {
  return phase !== Phase.UNSPECIFIED && phase !== Phase.WAITING && phase !== Phase.FINISHED;
}
