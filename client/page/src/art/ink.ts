/** The colours and the pen that all the drawings share. They are the same in both themes. */

export const INK = "#2b1530";
export const CREAM = "#fffaf0";
export const GOLD = "#ffc93c";
export const BERRY = "#d6336c";
export const TEAL = "#1f9e93";
export const STEEL = "#cfd8e3";

export const PEN = {
  stroke: INK,
  "stroke-width": 2.2,
  "stroke-linejoin": "round",
  "stroke-linecap": "round",
} as const;

/** A circle with a scalloped edge, as a path: a doily, or a head of curls. */
export function scallops(x: number, y: number, radius: number, count: number): string {
  const bump = (radius * Math.sin(Math.PI / count) * 1.1).toFixed(1);
  const points = Array.from({ length: count + 1 }, (_, index) => {
    const angle = (2 * Math.PI * index) / count;
    return `${(x + radius * Math.sin(angle)).toFixed(1)} ${(y - radius * Math.cos(angle)).toFixed(1)}`;
  });
  return `M${points.join(`A${bump} ${bump} 0 0 1 `)}Z`;
}

export function sparkle(x: number, y: number, size: number): string {
  return `M${x} ${y - size}q0 ${size} ${size} ${size}q-${size} 0 -${size} ${size}q0 -${size} -${size} -${size}q${size} 0 ${size} -${size}Z`;
}
