/** A card's face and its back. The numerals are drawn, so that they are the same on every device. */

import { BERRY, CREAM, GOLD, INK, PEN, scallops, sparkle } from "./ink";
import { TOOLS } from "./tools";

const NUMERALS = [
  "M4 7 12 1V29",
  "M2 8C2-1 18-1 18 8 18 15 6 20 2 29H18",
  "M3 4C8-2 18 1 17 8 16.5 12 13 14 9 14 15 14 18 17 18 21 18 30 6 32 2 25",
  "M14 29V1L1 21H19",
  "M17 1H5L3 14C9 9 18 12 18 20 18 30 6 32 2 25",
  "M15 2C6 0 2 9 2 19 2 33 18 32 18 20 18 10 4 10 2 19",
  "M2 1H18C12 10 9 18 8 29",
  "M10 14C0 12 1 1 10 1S20 12 10 14C-1 16-1 29 10 29S21 16 10 14",
  "M5 28C14 30 18 21 18 11 18-3 2-2 2 10 2 20 16 20 18 11",
  "M-1 4 2 1V29M16 1C7 1 7 29 16 29S25 1 16 1",
];
const DOILY = scallops(50, 82, 36, 20);
const EDGE = <rect x="1" y="1" width="98" height="138" rx="10" fill={CREAM} stroke={INK} stroke-width="2" />;

const FACES = TOOLS.map(({ name, tint, drawing }, index) => {
  const ink = index === TOOLS.length - 1 ? GOLD : INK;
  return (
    <g key={name} {...PEN}>
      {EDGE}
      <rect x="5" y="5" width="90" height="130" rx="7" fill={tint} stroke="none" />
      <path d={DOILY} fill={CREAM} stroke="none" />
      <path d={NUMERALS[index]} transform="translate(11 12)" fill="none" stroke={ink} stroke-width="5.5" />
      <path d={sparkle(80, 20, 8) + sparkle(70, 31, 4)} fill={ink === GOLD ? GOLD : CREAM} stroke="none" />
      <g transform="translate(50 82) scale(1.08)">{drawing}</g>
      <path d={`M${50 - index * 4} 127h${index * 8 + 0.1}`} stroke={ink} stroke-width="4" stroke-dasharray="0 8" />
    </g>
  );
});

const BACK = (
  <g>
    {EDGE}
    <rect x="7" y="7" width="86" height="126" rx="6" fill={BERRY} />
    <path d="M22 7v126M41 7v126M59 7v126M78 7v126" stroke="#ec6a98" stroke-width="8" />
    <path d={scallops(50, 70, 25, 12)} fill={GOLD} {...PEN} />
    <path d="M50 70c5-1 6 7 0 8-10 1-12-14-2-17 15-4 21 17 9 24" fill="none" {...PEN} stroke-width="3" />
  </g>
);

/** Face down when it has no rank. */
export function Card({ rank = 0 }: { rank?: number }) {
  return (
    <svg class="card" viewBox="0 0 100 140" aria-hidden="true">
      {FACES[rank - 1] ?? BACK}
    </svg>
  );
}

/** A few cards side by side, slightly spread. */
export function CardSet({ ranks }: { ranks: readonly number[] }) {
  return (
    <span class="set">
      {ranks.map((rank, index) => (
        <span key={index} style={{ "--spread": index - (ranks.length - 1) / 2 }}>
          <Card rank={rank} />
        </span>
      ))}
    </span>
  );
}
