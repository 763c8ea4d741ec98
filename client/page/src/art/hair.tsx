/** A hairdo for each title, by the title's number. Each has its own outline, so that colour is never the only sign. */

import type { JSX } from "preact";
import { BERRY, CREAM, GOLD, scallops, TEAL } from "./ink";

interface Hairdo {
  colour: string;
  /** Drawn before the face. */
  behind: JSX.Element | null;
  front: JSX.Element;
}

const SHINE = { fill: "none", stroke: "#fff", "stroke-opacity": 0.4 } as const;

const TOWEL: Hairdo = {
  colour: "#f4f0ff",
  behind: <path d="M56 16q2-13 15-11t6 17Z" />,
  front: (
    <>
      <path d="M38 58C28 36 40 12 61 12S92 36 82 58Q76 44 60 39 44 44 38 58Z" />
      <path d="M60 39Q72 30 74 16M52 42Q46 30 50 16" fill="none" />
      <path d="M38 43q2-5 7-8M67 37q10 3 15 10M57 30q6-5 7-13" fill="none" stroke="#8fd0cb" stroke-width="3" />
    </>
  ),
};

const CHIGNON: Hairdo = {
  colour: "#3a2226",
  behind: (
    <>
      <ellipse cx="60" cy="19" rx="16" ry="15" />
      <path d="M50 14q4-6 11-6" {...SHINE} />
    </>
  ),
  front: (
    <>
      <path d="M39 62C28 42 40 25 60 25S92 42 81 62Q78 46 60 39 42 46 39 62Z" />
      <path d="M40 44q3-7 9-9M80 44q-3-7-9-9" {...SHINE} />
      <path d="M47 30 45 19l8 5 7-9 7 9 8-5-2 11q-13-4-26 0Z" fill={GOLD} stroke-width="1.6" />
    </>
  ),
};

const BOB: Hairdo = {
  colour: "#8d5a32",
  behind: <path d="M33 54C33 16 87 16 87 54q0 12 4 18-5 9-20 8H49q-15 1-20-8 4-6 4-18Z" />,
  front: (
    <>
      <path d="M37 54C34 20 86 20 83 54l-4-7H56l-2-6-2 6H41Z" stroke="none" />
      <path d="M39 56l2-9h11l2-6 2 6h23l2 9" fill="none" />
      <path d="M43 37q6-7 15-7" {...SHINE} />
    </>
  ),
};

const WAVES: Hairdo = {
  colour: "#a3341f",
  behind: (
    <path d="M60 24C38 22 30 40 33 54 35 64 24 68 28 80 30 86 22 92 30 100H90C98 92 90 86 92 80 96 68 85 64 87 54 90 38 80 22 60 24Z" />
  ),
  front: (
    <>
      <path d="M70 36C62 50 48 46 41 58 38 68 48 74 44 84 41 92 48 98 42 105 28 104 26 94 30 86 34 76 27 70 33 58 28 30 52 16 72 27 84 30 88 46 81 60Q80 44 70 36Z" />
      <path d="M41 43q7-11 20-12M36 70q4 7 1 15" {...SHINE} />
    </>
  ),
};

const BUNCHES: Hairdo = {
  colour: "#f26b1d",
  behind: (
    <>
      <path d="M42 36C30 18 12 30 16 48q1 9-5 14 20 4 24-16Z" />
      <path d="M78 36C90 18 108 30 104 48q-1 9 5 14-20 4-24-16Z" />
      <path d="M22 42q1-8 7-9M98 42q-1-8-7-9" {...SHINE} />
    </>
  ),
  front: (
    <>
      <path d="M39 60C28 16 92 16 81 60L76 44l-6 4-4-8-6 7-6-7-4 8-6-4Z" />
      <path d="M35 40l6-8M85 40l-6-8" stroke={TEAL} stroke-width="5" />
    </>
  ),
};

const BRAID: Hairdo = {
  colour: "#f3ab6b",
  behind: null,
  front: (
    <>
      <path d="M80 103l-5 12q8 3 13-2Z" />
      {[97, 87, 77, 67].map((y, index) => (
        <ellipse key={y} cx={81 + (index % 2) * 2} cy={y} rx={6 + index * 0.6} ry="7" />
      ))}
      <path d="M39 62C26 34 46 22 60 25 80 22 94 42 82 64 76 52 60 50 51 39Q42 46 39 62Z" />
      <path d="M58 33q14 1 21 14" {...SHINE} stroke-opacity="0.7" />
      <path d={scallops(41, 36, 5, 5)} fill={CREAM} stroke-width="1.6" />
      <circle cx="41" cy="36" r="2" fill={BERRY} stroke="none" />
    </>
  ),
};

const WIG: Hairdo = {
  colour: "#ffdf4f",
  behind: (
    <>
      <path d={scallops(60, 46, 35, 13)} />
      <path d="M31 46q-2 8 5 8M89 46q2 8-5 8M36 66q1 5 6 4" fill="none" stroke="#d99a12" />
      <path d="M93 58l7 9" fill="none" stroke-width="1.2" />
      <path d="M99 65l7 2 5 11-9 4-5-11Z" fill={CREAM} stroke-width="1.5" />
    </>
  ),
  front: (
    <>
      <path d="M36 48Q36 26 60 26T84 48L72 42 58 41 46 44Z" stroke="none" />
      <path d="M37 48a6.5 6.5 0 0 0 11-5 6.5 6.5 0 0 0 12-2 6.5 6.5 0 0 0 12 1 6.5 6.5 0 0 0 11 6" />
      <path d="M44 31q1-7 8-5M58 22q5-4 8 1M60 33q5-4 8 0" fill="none" stroke="#d99a12" />
      <path d="M80 21 71 8l-5 14ZM80 21l16 0-7 13Z" fill="#ff7fae" stroke-width="1.8" />
      <circle cx="80" cy="21" r="3.5" fill={BERRY} stroke-width="1.8" />
    </>
  ),
};

const HAIRDOS = [TOWEL, CHIGNON, BOB, WAVES, BUNCHES, BRAID, WIG];

/** A player with no title yet waits with a towel on her head. */
export function hairdo(title: number): Hairdo {
  return HAIRDOS[title] ?? TOWEL;
}
