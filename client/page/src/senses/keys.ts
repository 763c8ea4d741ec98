/** The keyboard, with the terminal's keys. */

import { askHint, nudge, pass, refuseRank, togglePause, toggleStandIn } from "../state/commands";
import { party } from "../state/evening";
import { mayPass, pressMain } from "../state/main-button";
import { inMatch, inRound, me, myTurn } from "../state/players";
import { request, sayYes } from "../state/requests";
import { atTable, openSheet, sheet } from "../state/screen";
import { stepCount, stepRank, typeRank } from "../state/selection";

const KEYS: Record<string, (() => unknown) | undefined> = {
  Enter: pressMain,
  " ": () => mayPass.value && pass(),
  ArrowLeft: () => stepRank(-1),
  ArrowRight: () => stepRank(1),
  ArrowUp: () => stepCount(1),
  ArrowDown: () => stepCount(-1),
  h: () => myTurn.value && inRound.value && askHint(),
  f: () => inMatch.value && me.value && toggleStandIn(),
  n: () => inMatch.value && nudge(),
  p: () => inMatch.value && togglePause(),
  g: () => request.value && sayYes(request.value),
  e: () => party.value && openSheet("evening"),
  t: () => openSheet("chat"),
  s: () => openSheet("scores"),
  i: () => openSheet("invite"),
  o: () => openSheet("options"),
  m: () => openSheet("menu"),
  q: () => openSheet("leave"),
  "?": () => openSheet("rules"),
};

/** A control that has the focus keeps its own keys, except that Enter on a card plays. */
function belongsToControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("input, select")) return true;
  if (key === "Enter" && target.closest("#hand")) return false;
  if (key.startsWith("Arrow")) return !inRound.value;
  return (key === "Enter" || key === " ") && target.closest("button, a") !== null;
}

export function listenToKeys(): void {
  addEventListener("keydown", (event) => {
    if (!atTable.value || sheet.value || event.ctrlKey || event.metaKey || event.altKey) return;
    if (belongsToControl(event)) return;
    // By position, so that a French keyboard needs no Shift.
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    const rank = Number(digit) || 10;
    const run = KEYS[event.key] ?? (digit && (() => typeRank(rank) || refuseRank(rank)));
    if (!run) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) run();
  });
}
