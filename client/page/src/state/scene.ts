/** The ceremony that borrows the board for a moment. Her hand stays in reach, and the first move ends it. */

import type { Change, RoundResult, View } from "../link";
import { fleeting } from "./time";

export type Scene = { kind: "draw" } | { kind: "seats"; result: RoundResult };

// Both are multiplied by the table's pace, up to 1.
const DRAW_MS = 4500;
const SEATS_MS = 4000;

const { current, show, clear } = fleeting<Scene>();

export { clear as skipScene, current as scene };

export function followScenes({ before, after, events, snapshot }: Change): void {
  const pace = Math.min(1, after.table?.settings?.pace ?? 0);
  // The change of seats is out of date once somebody has come or gone.
  const company = (view: View) => String([...(view.round?.playerIds ?? [])].sort());
  if (snapshot || company(before) !== company(after)) clear();
  for (const { kind } of events) {
    if (kind.case === "moved" || kind.case === "matchEnded") clear();
    if (kind.case === "matchStarted" && pace && after.table?.draws.length) show({ kind: "draw" }, DRAW_MS * pace);
    if (kind.case === "roundEnded" && pace) show({ kind: "seats", result: kind.value }, SEATS_MS * pace);
  }
}
