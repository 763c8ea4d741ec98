/** The guided first round: one piece of advice for the moment that she is in. */

import { computed } from "@preact/signals";
import * as link from "../link";
import { _ } from "../words";
import { guided } from "./options";
import { inRound, me } from "./players";
import { screen } from "./screen";
import { held, owed, turn } from "./selection";

export const advice = computed(() => {
  if (!guided.value || !inRound.value || !me.value) return undefined;
  if (owed.value) return _("Your tribute is marked +. Give back low, lone cards.");
  if (screen.value === "tribute") return _("The fairest-haired hand their best cards to the darkest.");
  if (!held.value.length) return _("Well done! The sooner you are out, the darker your hair.");
  if (!turn.value) return _("Be the first to get rid of your cards. 10 is the strongest.");
  if (!link.round.value?.toBeat) return _("Shed your low cards first. Tap a raised card to keep it.");
  if (!turn.value.legal.length) return _("When all the others pass, the highest play leads again.");
  return _("Lay as many cards, of a higher rank: the bright ones will do.");
});

/** The advice stops once she has played a round to its end. */
export function followCoach({ before, events }: link.Change): void {
  if (before.hand && events.some(({ kind }) => kind.case === "roundEnded")) guided.value = false;
}
