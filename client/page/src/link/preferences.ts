// Her choices, such as language and sound. They are stored, and go with her to another door.

import { type Signal, signal } from "@preact/signals";
import { arrival } from "./address";
import { recall, remember } from "./memory";

const KEY = "preferences";
const signals = new Map<string, Signal<unknown>>();

export function allPreferences(): Record<string, unknown> {
  return Object.assign({}, recall(KEY));
}

if (arrival.luggage) remember(KEY, Object.assign(allPreferences(), arrival.luggage.preferences));

/** The same key always gives the same signal. Setting it stores it. */
export function preference(key: string, initial: boolean): Signal<boolean>;
export function preference(key: string, initial: number): Signal<number>;
export function preference(key: string, initial: string): Signal<string>;
export function preference(key: string, initial: unknown): Signal<unknown> {
  const known = signals.get(key);
  if (known) return known;
  const stored = allPreferences()[key];
  const chosen = signal(typeof stored === typeof initial ? stored : initial);
  // A default is not stored, so that it goes on following the browser's settings.
  let last = chosen.peek();
  chosen.subscribe((value) => {
    if (value !== last) remember(KEY, { ...allPreferences(), [key]: value });
    last = value;
  });
  signals.set(key, chosen);
  return chosen;
}
