import { type Signal, signal } from "@preact/signals";

export function preference(key: string, initial: boolean): Signal<boolean>;
export function preference(key: string, initial: number): Signal<number>;
export function preference(key: string, initial: string): Signal<string>;
export function preference(_key: string, initial: unknown): Signal<unknown> {
  return signal(initial);
}
