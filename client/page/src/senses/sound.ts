/** The chimes and the buzz. A browser allows them only once she has touched the page. */

import { computed, effect } from "@preact/signals";
import * as link from "../link";
import { muted } from "../state/options";
import { myTurn } from "../state/players";
import { clockSeconds } from "../state/time";

/** Notes in hertz, and a vibration's pattern in milliseconds. */
const SOUNDS = {
  turn: { notes: [659, 988], volume: 0.25, buzz: [90, 60, 90] },
  hurry: { notes: [880, 880, 880], volume: 0.25, buzz: [200, 80, 200] },
  card: { notes: [196], volume: 0.08, buzz: [] },
  fanfare: { notes: [523, 659, 784, 1047], volume: 0.15, buzz: [] },
};
const NOTE_SECONDS = 0.12;
const HURRY_SECONDS = 10;

let audio: AudioContext | undefined;
let resting = 0;

function wake(): void {
  if (!audio || muted.peek()) return;
  audio.resume().catch(() => {});
  // A running context keeps a core awake even when it is silent.
  clearTimeout(resting);
  resting = setTimeout(() => audio?.suspend(), 2000);
}

function sound(name: keyof typeof SOUNDS): void {
  const { notes, volume, buzz } = SOUNDS[name];
  if (muted.peek() || !audio) return;
  if (buzz.length) navigator.vibrate?.(buzz);
  wake();
  for (const [index, frequency] of notes.entries()) {
    const at = audio.currentTime + index * NOTE_SECONDS;
    const end = at + 3 * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const level = new GainNode(audio);
    level.gain.setValueAtTime(volume, at).exponentialRampToValueAtTime(0.001, end);
    tone.connect(level).connect(audio.destination);
    tone.start(at);
    tone.stop(end);
  }
}

export function followSounds({ after, events }: link.Change): void {
  for (const { kind } of events) {
    if (kind.case === "nudged" && kind.value.playerIds.includes(after.viewerId)) sound("hurry");
    if (kind.case === "moved" && kind.value.play && link.isTv) sound("card");
    if (kind.case === "matchEnded" && !kind.value.unfinished) sound("fanfare");
  }
}

export function ringOnHerTurn(): void {
  const unlock = () => {
    if (!audio && "AudioContext" in window) audio = new AudioContext();
    wake();
  };
  addEventListener("click", unlock);
  addEventListener("keydown", unlock);
  const asked = computed(() => myTurn.value && link.decision.value?.id);
  const late = computed(() => myTurn.value && clockSeconds.value === HURRY_SECONDS);
  effect(() => void (asked.value && sound("turn")));
  effect(() => void (late.value && sound("hurry")));
}
