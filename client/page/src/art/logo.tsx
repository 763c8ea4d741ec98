/** The game's name, lettered like the sign over a salon. */

import { GOLD, INK, sparkle } from "./ink";

const LES =
  "M112 3C106-3 101 6 100 16S94 31 90 28 98 22 106 28 120 27 126 23C133 21 136 15 132 13S122 17 124 24 138 29 146 13C148 19 155 23 152 28S144 30 142 27";
const BLONDES =
  "M6 68C25 55 42 30 38 14 35 4 22 8 20 30L19 64C19 86 46 86 47 58 47 50 45 44 42 44 38 46 44 58 60 52 72 46 86 28 83 14 80 4 68 8 66 30L65 64C65 84 82 84 92 64" +
  "M112 44C88 42 86 80 106 80 124 80 127 46 112 44 104 46 114 60 137 48M138 45 136 80M137 62C144 40 163 38 162 56L161 70C161 84 176 82 184 66" +
  "M212 50C200 36 183 50 184 66 186 86 208 84 213 58M216 10 213 66C212 84 228 83 238 68 252 66 264 56 260 47 255 39 238 46 238 64 238 86 266 84 280 60L288 42C292 54 304 60 302 71 300 82 284 83 278 75";
const CURL = "M40 99C100 88 180 104 250 98 276 96 274 86 264 89S262 108 296 97";

export function Logo() {
  return (
    <svg class="logo" viewBox="-8 -10 332 126" role="img" aria-label="Les blondes">
      <g transform="translate(12) skewX(-9)" fill="none" stroke-linecap="round" stroke-linejoin="round">
        <path d={BLONDES} stroke="#d6336c" stroke-width="15" transform="translate(3 4)" />
        <path d={BLONDES} stroke={INK} stroke-width="14" />
        <path d={BLONDES} stroke={GOLD} stroke-width="7.5" />
        <path d={LES} stroke="currentColor" stroke-width="4.5" transform="translate(14 -2)" />
        <path d={CURL} stroke="currentColor" stroke-width="3.5" transform="translate(0 2)" />
      </g>
      <path d={sparkle(268, 16, 12) + sparkle(290, 4, 6)} fill="currentColor" />
    </svg>
  );
}
