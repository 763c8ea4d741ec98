// Whether the page should be connected now. A locked phone's stream would stay open and silent, so it is dropped
// first, and the others see at once whom to wake. A laptop's tab in the background goes on, to ring at her turn.

import { signal } from "@preact/signals";
import { isTv } from "./state";

const locks = !isTv && matchMedia("(pointer: coarse)").matches;
const inUse = () => !(locks && document.hidden);

export const awake = signal(inUse());

function look(): void {
  awake.value = inUse();
}

function doze(): void {
  awake.value = false;
}

document.addEventListener("visibilitychange", look);
document.addEventListener("freeze", doze);
document.addEventListener("resume", look);
addEventListener("pagehide", doze);
addEventListener("pageshow", look);
