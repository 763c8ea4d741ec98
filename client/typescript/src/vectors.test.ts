// The test vectors, read from the pages that publish them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { audit, deal, draw, promiseOf, shuffled, stream } from "./deal.js";
import { readInvite } from "./invite.js";
import type { RoundResult } from "./protocol.js";

const page = (name: string) => readFileSync(new URL(`../../../docs/${name}`, import.meta.url), "utf8");
const vectors = JSON.parse(page("sealed-deal.md").match(/## Test vectors.*?```json(.*?)```/s)![1]);

test("each secret gives its promise, its deck, its hands and its draw", () => {
  assert.ok(vectors.length >= 3);
  for (const vector of vectors) {
    const { secret, match, round, players } = vector;
    const bytes = stream(secret, "deal");
    assert.deepEqual(vector, {
      ...{ secret, match, round, players },
      promise: promiseOf(secret, round, match),
      stream: Buffer.from(Array.from({ length: 8 }, () => bytes.next().value)).toString("hex"),
      deck: shuffled(secret, "deal"),
      ...deal(secret, players),
      draw: draw(secret, players),
    });
  }
});

test("the audit passes an honest deal, and names what was changed in a forged one", () => {
  const { secret, match, round, promise, dealt, aside } = vectors[0];
  const hands = dealt.map((cards: number[]) => ({ cards }));
  const honest: RoundResult = {
    ...{ number: round, matchId: match, promise, secret, dealt: hands, aside },
    ...{ playerIds: ["a", "b", "c", "d", "e"], exchanges: [], moves: [], finish: [], points: [] },
  };
  const seen = { promise, seat: 2, cards: dealt[2], moves: [] };
  assert.equal(audit(honest, seen), undefined);
  assert.match(audit(honest, { ...seen, promise: vectors[1].promise })!, /not the one that was shown/);
  assert.match(audit({ ...honest, secret: vectors[1].secret }, seen)!, /breaks the promise/);
  assert.match(audit({ ...honest, dealt: hands.toReversed() }, seen)!, /other hands/);
  assert.match(audit(honest, { ...seen, cards: dealt[3] })!, /her hand/);
  assert.match(audit(honest, { ...seen, moves: [{ seat: 4, play: null, actor: "ACTOR_PLAYER" }] })!, /its moves/);
});

test("the page's invites are read in any letter case, and one wrong character is noticed", () => {
  const rows = [...page("protocol.md").matchAll(/^\| `([\w-]{39,})` \| `(\S+)` \| (\d+) \| `(\w+)` \|/gm)];
  assert.equal(rows.length, 2);
  for (const [, invite, address, table, pin] of rows) {
    assert.deepEqual(readInvite(invite), { address, table, pin });
    assert.deepEqual(readInvite(invite.toLowerCase().replaceAll("0", "o")), { address, table, pin });
    assert.equal(readInvite(`7${invite.slice(1)}`), undefined);
  }
});
