/** Signals that follow the clock. No timer runs while nothing is counted. */

import { effect, type ReadonlySignal, signal } from "@preact/signals";
import * as link from "../link";

// Longer than any takeover, so the laptop has probably changed its address.
const LONG_LOST_MS = 10_000;

/** Whole seconds until a moment given by `performance.now()`. */
function countdown(moment: () => number | undefined): ReadonlySignal<number | undefined> {
  const seconds = signal<number | undefined>(undefined);
  effect(() => {
    const end = moment();
    let timer = 0;
    const tick = () => {
      const left = Math.max(0, (end ?? 0) - performance.now());
      seconds.value = end === undefined ? undefined : Math.ceil(left / 1000);
      if (left) timer = setTimeout(tick, (left % 1000) + 1);
    };
    tick();
    return () => clearTimeout(timer);
  });
  return seconds;
}

export const clockSeconds = countdown(() => (link.status.value === "live" ? link.deadline.value : undefined));
export const nextMatchSeconds = countdown(() => link.nextMatchAt.value);
/** Until any player may end the break. */
export const breakSeconds = countdown(() => {
  const table = link.table.value;
  return table?.paused && table.pausedById ? performance.now() + table.breakOpensInMs : undefined;
});
export const patienceSeconds = countdown(() => link.lostSince.value && link.lostSince.value + LONG_LOST_MS);

/** A value that clears itself a while after it was shown. */
export function fleeting<T>() {
  const current = signal<T | undefined>(undefined);
  let timer = 0;
  const clear = () => {
    clearTimeout(timer);
    current.value = undefined;
  };
  const show = (value: T, ms: number) => {
    clearTimeout(timer);
    current.value = value;
    timer = setTimeout(clear, ms);
  };
  return { current: current as ReadonlySignal<T | undefined>, show, clear };
}
