/** What each rank shows: the salon's things, from the hairpin up to the tiara. Each is drawn around 0,0. */

import { BERRY, CREAM, GOLD, INK, STEEL, sparkle, TEAL } from "./ink";

const PIN = "M-5 27V-21a5 5 0 0 1 10 0v7q5 4 0 8q5 4 0 8q5 4 0 8v8l4 8";
const HANDLES = "M-11 11a7.5 7.5 0 1 0 .1 0M11 11a7.5 7.5 0 1 0 .1 0";

export const TOOLS = [
  {
    name: "hairpin",
    tint: "#dfe3ea",
    drawing: (
      <g transform="rotate(32)" fill="none">
        <path d={PIN} stroke-width="6.4" />
        <path d={PIN} stroke={GOLD} />
      </g>
    ),
  },
  {
    name: "curler",
    tint: "#b9e2f7",
    drawing: (
      <g transform="rotate(-32)">
        <path d="M6-25-5 25" stroke-width="3" />
        <circle cx="6" cy="-24" r="3.5" fill={GOLD} />
        <rect x="-22" y="-11" width="44" height="22" fill="#ff9ec0" />
        <rect x="-26" y="-14" width="7" height="28" rx="3" fill={BERRY} />
        <rect x="19" y="-14" width="7" height="28" rx="3" fill={BERRY} />
        <path d="M-12-5h25M-12 0h25M-12 5h25" stroke-dasharray="0 6" stroke-width="2.6" />
      </g>
    ),
  },
  {
    name: "comb",
    tint: "#a8e8d6",
    drawing: (
      <g transform="rotate(-32)">
        <path d="M-18-2v14m5-14v14m5-14v14m5-14v14m5-14v14m5-14v14m5-14v14m5-14v14" />
        <path d="M-28 12V-5q0-7 8-8q20-3 40 0q8 1 8 8v17h-5V-2h-46v14Z" fill="#f08a3c" />
        <path d="M-18-8q9-1.5 18-1.5" stroke={CREAM} fill="none" />
      </g>
    ),
  },
  {
    name: "brush",
    tint: "#cdeb9b",
    drawing: (
      <g transform="rotate(35)">
        <path d="M-4 6-5 26a5 5 0 0 0 10 0L4 6Z" fill="#b9733a" />
        <ellipse cy="-10" rx="15" ry="20" fill="#b9733a" />
        <ellipse cy="-10" rx="10.5" ry="15.5" fill="#ffd9e4" />
        <path d="M0-20V1M-5.5-17.5v16M5.5-17.5v16" stroke-dasharray="0 5" stroke-width="2.6" />
      </g>
    ),
  },
  {
    name: "scissors",
    tint: "#ffe680",
    drawing: (
      <g transform="rotate(14)">
        <path d="M-9 11-3-6Q4-21 15-29Q13-13 4 1L-5 13Z" fill={STEEL} />
        <path d="M9 11 3-6Q-4-21-15-29Q-13-13-4 1L5 13Z" fill="#fff" />
        <path d={HANDLES} fill="none" stroke-width="7.5" />
        <path d={HANDLES} fill="none" stroke={BERRY} stroke-width="3.2" />
        <circle cy="-2" r="1.2" fill={INK} />
      </g>
    ),
  },
  {
    name: "lipstick",
    tint: "#ffc48c",
    drawing: (
      <g transform="rotate(18)">
        <path d="M-7-6v-12q0-3 3-5l8-5q3-1 3 2v20Z" fill="#e5213f" />
        <rect x="-9" y="-7" width="18" height="13" fill={GOLD} />
        <rect x="-11.5" y="5" width="23" height="22" rx="3" fill="#5c2a66" />
        <path d="M-6 10v12M-4.5-3v4" stroke={CREAM} />
        <path d={sparkle(-20, -9, 6)} fill={GOLD} stroke="none" />
      </g>
    ),
  },
  {
    name: "perfume",
    tint: "#ffa9a3",
    drawing: (
      <g transform="translate(-3 1)">
        <path d="M4-16q10-4 14 2" fill="none" />
        <ellipse cx="22" cy="-8" rx="6" ry="8" transform="rotate(-30 22 -8)" fill={BERRY} />
        <rect x="-5" y="-20" width="10" height="13" rx="2" fill={GOLD} />
        <path d="M-9-8H9l11 12-8 20h-24l-8-20Z" fill="#8fdbe0" />
        <path d="M-20 4h40M-4-8-8 4l4 20M4-8 8 4 4 24" fill="none" stroke-width="1.2" />
        <path d="M-10-18l-8-4M-11-15h-9" stroke={BERRY} stroke-dasharray="0 4" />
      </g>
    ),
  },
  {
    name: "mirror",
    tint: "#f9b4e0",
    drawing: (
      <g transform="rotate(-24)">
        <path d="M-3 8q2 8-2 18a5 5 0 0 0 10 0q-4-10-2-18Z" fill={GOLD} />
        <ellipse cy="-10" rx="17" ry="20" fill={GOLD} />
        <ellipse cy="-10" rx="12" ry="15" fill="#b9e2f7" />
        <path d="M-6-11 2-19M-4-4 6-14" stroke="#fff" stroke-width="2.6" />
      </g>
    ),
  },
  {
    name: "dryer",
    tint: "#c7b3fa",
    drawing: (
      <g transform="rotate(-10)">
        <path d="M13 23q1 8-8 6t-12-3" fill="none" />
        <path d="M4 0l4 22q1 3 5 2t4-4L16 0Z" fill={CREAM} />
        <path d="M-16-16 9-22a14 14 0 1 1 0 28L-16 0Z" fill={TEAL} />
        <rect x="-21" y="-18" width="6" height="20" rx="2" fill={STEEL} />
        <circle cx="10" cy="-8" r="6.5" fill={GOLD} />
        <path d="M-25-14l-3-1M-25-8h-5M-25-2l-3 1" />
      </g>
    ),
  },
  {
    name: "tiara",
    tint: "#3d1c47",
    drawing: (
      <g>
        <path d="M-20 15-25-11-11 0 0-19 11 0 25-11 20 15Z" fill={GOLD} />
        <path d="M-21 12q21-5 42 0v8q-21-5-42 0Z" fill="#f0a020" />
        <path d="M0-5 4.5 1 0 7-4.5 1Z" fill={BERRY} stroke-width="1.5" />
        <circle cx="-24" cy="-13" r="3.5" fill="#fff" />
        <circle cy="-22" r="4" fill="#fff" />
        <circle cx="24" cy="-13" r="3.5" fill="#fff" />
      </g>
    ),
  },
];
