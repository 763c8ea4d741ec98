/** Where the seats go on a board of any shape: one at each end of the table, and the rest along its far side. */

import type { Size } from "./size";

/** In units, from the top left corner of the board. */
export interface Place {
  x: number;
  y: number;
  width: number;
}

const SEAT = { width: 5.7, widest: 8, height: 7.6 };
// The least room that the seats and the trick need together, and the most that they can use.
const BOARD = { width: 21, height: 17.5, widest: 36, tallest: 25 };
const MIN_UNIT_PX = 10;
// Above this the names are easy to read, and more room goes to the cloth.
export const AMPLE_UNIT_PX = 18;
// The middle of the cloth holds a whole caption from this width.
const CAPTION_WIDTH = 12;

export function seating(count: number, size: Size) {
  const far = count > 2 ? count - 2 : count;
  const leastWidth = Math.max(BOARD.width, far * (SEAT.width + 0.2));
  const largest = Math.min(size.width / leastWidth, size.height / BOARD.height);
  const unit = Math.max(MIN_UNIT_PX, Math.min(largest, AMPLE_UNIT_PX), largest * 0.88);
  const width = Math.min(size.width / unit, BOARD.widest);
  const height = Math.min(size.height / unit, BOARD.tallest);
  const pitch = Math.min(SEAT.widest, (width - 0.4) / far);
  const arch = Math.max(0, Math.min(1.6, (height - BOARD.height) / 3));

  const places: Place[] = Array.from({ length: far }, (_seat, index) => {
    const offset = index - (far - 1) / 2;
    const y = far > 2 && Math.abs(offset) >= 1 ? arch : 0;
    return { x: width / 2 + offset * pitch, y, width: pitch - 0.3 };
  });
  const end = count > 2 ? Math.max(SEAT.width, Math.min(SEAT.widest, width / 4.4)) : 0;
  if (end) {
    const y = (SEAT.height + arch + height - SEAT.height) / 2;
    places.unshift({ x: end / 2 + 0.2, y, width: end });
    places.push({ x: width - end / 2 - 0.2, y, width: end });
  }
  const between = Math.min(width - 2 * end - 0.8, 20);
  const middle = { top: SEAT.height + arch / 2, width: between, narrow: between < CAPTION_WIDTH };
  const cardHeight = Math.min(height - middle.top - 3.7, middle.width * 0.85, 10);
  return { unit, width, height, places, middle, cardWidth: cardHeight / 1.4 };
}
