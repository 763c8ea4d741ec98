/** The TV's round of a party: each table in play, then the standings, and at the end the finale. */

import { computed, effect, signal } from "@preact/signals";
import * as link from "../link";
import { party, plays, ranking, severalTables, tables } from "./evening";
import { inMatch } from "./players";
import { partyOver } from "./screen";

// Long enough to follow a few tricks, or to find one's name among forty.
const TABLE_MS = 20_000;
const STILL_MS = 10_000;

const interlude = signal(false);

/** The standings have the stage. A party that ends in its waiting room has no podium to show first. */
export const showsStandings = computed(
  () =>
    link.isTv && ranking.value.length > 0 && (interlude.value || (partyOver.value && !link.table.value?.podium.length)),
);

function moveOn(): void {
  const here = party.value?.tableNumber ?? 0;
  const inPlay = partyOver.value ? [] : tables.value.filter(plays).map(({ number }) => number);
  const next = interlude.value ? inPlay[0] : inPlay.find((number) => number > here);
  const tableNumber = next ?? (ranking.value.length ? undefined : inPlay[0]);
  if (tableNumber === undefined) interlude.value = ranking.value.length > 0;
  else if (tableNumber === here) interlude.value = false;
  // A refusal only means that the table has just gone, and the next turn finds another.
  else link.act({ case: "visit", value: { tableNumber } });
}

export function tourTheTables(): void {
  const touring = computed(() => severalTables.value || partyOver.value);
  const sight = computed(() => `${link.table.value?.id} ${link.table.value?.matchId} ${inMatch.value}`);
  effect(() => {
    void sight.value;
    interlude.value = false;
  });
  effect(() => {
    void sight.value;
    if (!touring.value) return;
    const timer = setInterval(moveOn, inMatch.value && !interlude.value ? TABLE_MS : STILL_MS);
    return () => clearInterval(timer);
  });
}
