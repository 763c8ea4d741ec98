/** Where each card of a hand goes. */

import type { Size } from "./size";

export interface Spot {
  x: number;
  y: number;
  degrees: number;
}

const CARD_RATIO = 1.4;
// A narrower strip of card is too fine for a thumb, so the hand takes two rows if it has the height.
const THUMB_PX = 25;
const TWO_ROWS_PX = 120;
// All in card heights: how far a picked card rises, how far the ends of a fan drop, and the gap between rows.
const RISE = 0.2;
const DROOP = 0.08;
const ROW_GAP = 0.56;

/** The start of the set nearest the middle, so that no set is cut in two. */
function middleOf(cards: readonly number[]): number {
  const starts = cards.map((rank) => cards.indexOf(rank));
  return starts.sort((a, b) => Math.abs(a - cards.length / 2) - Math.abs(b - cards.length / 2))[0] ?? 0;
}

export function fan(cards: readonly number[], { width, height }: Size): { cardWidth: number; spots: Spot[] } {
  const fitting = (heights: number) => Math.min(height / heights / CARD_RATIO, width / 4.2);
  const stepFor = (count: number, card: number) => Math.min(card * 0.62, (width - card * 1.4) / Math.max(1, count - 1));
  const single = fitting(1 + RISE + DROOP);
  const split = stepFor(cards.length, single) < THUMB_PX && height >= TWO_ROWS_PX ? middleOf(cards) : 0;
  // The front row runs off the bottom edge, as cards do behind a thumb.
  const cardWidth = split ? fitting(RISE + ROW_GAP + 0.8) : single;
  const cardHeight = cardWidth * CARD_RATIO;
  const top = split ? cardHeight * RISE : height - cardHeight * (1 + DROOP);

  const row = (count: number, y: number) =>
    Array.from({ length: count }, (_card, index) => {
      const offset = (index - (count - 1) / 2) * stepFor(count, cardWidth);
      const lean = offset / (width / 2);
      return { x: (width - cardWidth) / 2 + offset, y: y + lean * lean * cardHeight * DROOP * 1.6, degrees: lean * 9 };
    });
  return {
    cardWidth,
    spots: [...row(split, top), ...row(cards.length - split, top + (split ? cardHeight * ROW_GAP : 0))],
  };
}
