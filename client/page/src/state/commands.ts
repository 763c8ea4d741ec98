/** What she can ask of the table, each with what she is told if it fails. */

import * as link from "../link";
import { _ } from "../words";
import * as words from "../words/game";
import { explain } from "../words/reasons";
import { notify } from "./news";
import { me } from "./players";
import { held, pickGift, pickPlay } from "./selection";
import { fleeting } from "./time";

const ADVICE_MS = 6000;

/** A word about her open decision, shown in place of the status line. */
export const remark = fleeting<{ decisionId?: string; text: () => string }>();

function remarkOn(text: () => string): void {
  remark.show({ decisionId: link.decision.value?.id, text }, ADVICE_MS);
}

export async function act(deed: link.Deed): Promise<boolean> {
  const refusal = await link.act(deed);
  if (refusal) notify(explain(refusal), "alarm");
  return !refusal;
}

export const pass = () => act({ case: "passTurn", value: {} });
export const nudge = () => act({ case: "nudge", value: {} });
export const start = () => act({ case: "start", value: {} });
export const sitOut = () => act({ case: "sitOut", value: {} });
export const askSeat = (playerId = "") => act({ case: "askSeat", value: { playerId } });
export const togglePause = () => act({ case: "pause", value: { paused: !link.table.value?.paused } });
export const toggleStandIn = () => act({ case: "standIn", value: { active: !me.value?.standIn } });
export const giveSeat = (playerId: string, spectatorId: string) =>
  act({ case: "giveSeat", value: { playerId, spectatorId } });

/** A party adds its own. */
export async function startWithABot(): Promise<void> {
  if (link.table.value?.party || (await act({ case: "addBot", value: {} }))) await start();
}

/** Says that she is that absent player. Only a spectator may. */
export async function claim(playerId: string): Promise<void> {
  if (!me.value || (await sitOut())) await askSeat(playerId);
}

export async function askHint(): Promise<void> {
  const asked = link.decision.value?.id;
  remarkOn(() => _("Asking the strongest bot…"));
  const advice = await link.hint();
  if (asked !== link.decision.value?.id) return;
  if (advice?.case === "play") {
    pickPlay(advice.value);
    remarkOn(() => _("Hint: play {play}.", { play: words.play(advice.value) }));
  } else if (advice?.case === "giveBack") {
    pickGift(advice.value.cards);
    remarkOn(() => _("Hint: give back {cards}.", { cards: words.ranks(advice.value.cards) }));
  } else {
    remarkOn(() => (advice ? _("Hint: pass, and keep your cards.") : _("This table's host has no hint to give.")));
  }
}

/** Says why that rank cannot be picked. */
export function refuseRank(rank: number): void {
  const toBeat = link.round.value?.toBeat;
  if (!link.decision.value) notify(_("It is not your turn yet."));
  else if (!held.value.includes(rank)) remarkOn(() => _("You hold no {rank}: choose among your cards.", { rank }));
  else if (toBeat) remarkOn(() => words.whatBeats(toBeat));
}
