// Ways to wait that can be called off. Each resolves, rather than throws, when it is.

import { effect } from "@preact/signals";

/** A controller that is also aborted when any of these is. Abort it when done. */
export function within(...parents: AbortSignal[]): AbortController {
  const child = new AbortController();
  const abort = () => child.abort();
  for (const parent of parents) parent.addEventListener("abort", abort);
  child.signal.addEventListener("abort", () => {
    for (const parent of parents) parent.removeEventListener("abort", abort);
  });
  if (parents.some((parent) => parent.aborted)) abort();
  return child;
}

export function aborted(stop: AbortSignal): Promise<void> {
  return new Promise((resolve) => (stop.aborted ? resolve() : stop.addEventListener("abort", () => resolve())));
}

export async function pause(ms: number, ...stops: AbortSignal[]): Promise<void> {
  const over = within(...stops);
  const timer = setTimeout(() => over.abort(), ms);
  await aborted(over.signal);
  clearTimeout(timer);
}

/** Until a condition on signals holds. */
export async function until(condition: () => unknown, ...stops: AbortSignal[]): Promise<void> {
  const over = within(...stops);
  const dispose = effect(() => {
    if (condition()) over.abort();
  });
  await aborted(over.signal);
  dispose();
}
