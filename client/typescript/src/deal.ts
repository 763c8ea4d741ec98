// Deals a round again from its secret, and audits it: docs/sealed-deal.md.

import { createHash } from "node:crypto";
import { isDeepStrictEqual as same } from "node:util";
import type { Move, RoundResult } from "./protocol.js";

const hash = (text: string) => createHash("sha256").update(text).digest();
const sorted = (cards: number[]) => cards.toSorted((a, b) => a - b);

export function promiseOf(secret: string, round: number, match: string): string {
  return hash(`blondes/1 promise ${secret} ${round} ${match}`).toString("hex");
}

export function* stream(secret: string, purpose: string): Generator<number, never> {
  for (let block = 0; ; block++) yield* hash(`blondes/1 ${purpose} ${secret} ${block}`);
}

export function shuffled(secret: string, purpose: string): number[] {
  const deck = Array.from({ length: 50 }, (_, position) => Math.floor(position / 5) + 1);
  const bytes = stream(secret, purpose);
  for (let size = 50; size >= 2; size--) {
    let byte: number;
    do byte = bytes.next().value;
    while (byte >= 256 - (256 % size));
    [deck[byte % size], deck[size - 1]] = [deck[size - 1], deck[byte % size]];
  }
  return deck;
}

export function deal(secret: string, players: number): { dealt: number[][]; aside: number[] } {
  const deck = shuffled(secret, "deal");
  const dealt = Array.from({ length: players }, () => sorted(deck.splice(0, Math.floor(50 / players))));
  return { dealt, aside: sorted(deck) };
}

/** The cards that each player draws for the first titles, in joining order. */
export function draw(secret: string, players: number): number[][] {
  const lists = Array.from({ length: players }, (): number[] => []);
  for (let k = 1; ; k++) {
    const tied = lists.filter((list) => lists.some((other) => other !== list && same(other, list)));
    if (!tied.length) return lists;
    const deck = shuffled(secret, `draw-${k}`);
    for (const [index, list] of tied.entries()) list.push(deck[index]);
  }
}

/** What a player was last shown of a round, once the tribute was over. */
export type Seen = { promise: string; seat: number; cards: number[]; moves: Move[] };

/** Steps 1 to 4 of the audit, which need no rules engine. Returns the first fault. */
export function audit(result: RoundResult, seen?: Seen): string | undefined {
  if (seen && seen.promise !== result.promise) return "its promise is not the one that was shown";
  if (promiseOf(result.secret, result.number, result.matchId) !== result.promise)
    return "its secret breaks the promise";
  const { dealt, aside } = deal(result.secret, result.playerIds.length);
  if (!same({ dealt, aside }, { dealt: result.dealt.map(({ cards }) => cards), aside: result.aside })) {
    return "its secret gives other hands";
  }
  if (!seen) return undefined;
  if (!same(seen.moves, result.moves.slice(0, seen.moves.length))) return "its moves are not those that were shown";
  const came = [...dealt[seen.seat]];
  const went = seen.moves.flatMap(({ seat, play }) =>
    seat === seen.seat && play ? Array(play.count).fill(play.rank) : [],
  );
  for (const { payer, receiver, paid, returned } of result.exchanges) {
    if (seen.seat !== payer && seen.seat !== receiver) continue;
    came.push(...(seen.seat === payer ? returned : paid));
    went.push(...(seen.seat === payer ? paid : returned));
  }
  return same(sorted(came), sorted([...seen.cards, ...went])) ? undefined : "her hand was not the one that it shows";
}
