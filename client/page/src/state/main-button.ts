/** What `#go` does now, and the guard that keeps a tap from landing on a meaning that she has not seen. */

import { computed, effect, signal } from "@preact/signals";
import * as link from "../link";
import { _ } from "../words";
import * as words from "../words/game";
import { act, askSeat, pass, start, togglePause, toggleStandIn } from "./commands";
import { autoPass } from "./options";
import { freeSeats, inMatch, me, meWatching, myTurn, players, steers } from "./players";
import { partyOver, screen, sheet } from "./screen";
import { owed, pickedPlay, pickedRanks, turn } from "./selection";

export interface Offer {
  /** The guard goes up when this changes. */
  meaning: string;
  label: string;
  detail?: string;
  /** Unset when there is nothing to do. */
  run?: () => unknown;
}

export const MIN_PLAYERS = 3;
// Longer than the gap in a double tap, and shorter than it takes to read one's cards.
const SETTLE_MS = 350;
// A tap this soon was meant for her last turn, and must not take the podium away. Multiplied by the pace.
const ADMIRE_MS = 1500;
// An automatic pass waits, so that its speed does not tell the others that she had nothing. Multiplied by the pace.
const AUTO_PASS_MS = { least: 800, spread: 1700 };

const pace = () => Math.min(1, link.table.peek()?.settings?.pace ?? 1);

export const mayStart = computed(() => steers.value && players.value.length >= MIN_PLAYERS);
/** How many more people a party waits for before it starts by itself. */
export const guestsMissing = computed(() => {
  const table = link.table.value;
  const guests = table?.matchNumber === 1 ? (table.party?.guests ?? 0) : 0;
  return Math.max(0, guests - players.value.filter((each) => !each.houseBot).length);
});

function answer({ id: meaning, kind }: link.Decision): Offer {
  if (kind.case === "callRound") {
    return { meaning, label: _("Next round"), run: () => act({ case: "callRound", value: {} }) };
  }
  if (kind.case === "giveBack") {
    const cards = pickedRanks.value;
    const run = cards.length === owed.value ? () => act({ case: "giveBack", value: { cards } }) : undefined;
    return { meaning, label: _("Give back"), detail: words.ranks(cards), run };
  }
  const play = pickedPlay.value;
  if (!play) return { meaning, label: _("Pass"), run: turn.value?.mayPass ? pass : undefined };
  return { meaning, label: _("Play"), detail: words.play(play), run: () => act({ case: "play", value: play }) };
}

function offerNow(): Offer | undefined {
  if (partyOver.value) return undefined;
  if (screen.value === "waiting" && steers.value && (me.value || mayStart.value)) {
    const label = players.value.every((each) => each.ready) ? _("Start the match") : _("Start without them");
    return { meaning: "start", label, run: mayStart.value && !guestsMissing.value ? start : undefined };
  }
  if (steers.value && link.table.value?.paused) return { meaning: "resume", label: _("Go on"), run: togglePause };
  if (!me.value) {
    const { wantsSeat, claimedPlayerId } = meWatching.value ?? {};
    const asked = claimedPlayerId || (wantsSeat && !(screen.value === "waiting" && freeSeats.value));
    return { meaning: "seat", label: _("Ask for a seat"), run: asked ? undefined : () => askSeat() };
  }
  if (inMatch.value && me.value.standIn) return { meaning: "back", label: _("I am back!"), run: toggleStandIn };
  if (screen.value === "podium" || (screen.value === "waiting" && !me.value.ready)) {
    return { meaning: "rematch", label: _("Rematch"), run: () => act({ case: "rematch", value: {} }) };
  }
  if (link.decision.value) return answer(link.decision.value);
  return screen.value === "tribute" || screen.value === "trick" ? { meaning: "", label: _("Play") } : undefined;
}

export const offer = computed(offerNow);

// Under a sheet it means nothing, so that a double tap on the sheet does not go through it.
const meaning = computed(() => (link.status.value === "live" && !sheet.value && offer.value?.meaning) || "");
const settledOn = signal("");

/** The buttons that answer have meant the same for long enough, and no answer is on its way. */
export const armed = computed(() => meaning.value !== "" && meaning.value === settledOn.value && !link.answering.value);
export const mayPass = computed(() => armed.value && myTurn.value && Boolean(turn.value?.mayPass));

export function pressMain(): void {
  if (armed.value) offer.value?.run?.();
}

export function guardButtons(): void {
  effect(() => {
    const now = meaning.value;
    settledOn.value = "";
    const settle = () => {
      settledOn.value = now;
    };
    const timer = setTimeout(settle, Math.max(SETTLE_MS, now === "rematch" ? ADMIRE_MS * pace() : 0));
    return () => clearTimeout(timer);
  });
}

export function passAutomatically(): void {
  const stuck = computed(
    () => autoPass.value && myTurn.value && turn.value?.legal.length === 0 && link.decision.value?.id,
  );
  effect(() => {
    if (!stuck.value) return;
    const timer = setTimeout(pass, (AUTO_PASS_MS.least + Math.random() * AUTO_PASS_MS.spread) * pace());
    return () => clearTimeout(timer);
  });
}
