/** What a player sits on: the armchair, the cardboard box, or a plain salon chair. */

import type { JSX } from "preact";
import { Title } from "../link";
import { GOLD, STEEL } from "./ink";

interface Furniture {
  /** Drawn before the player. */
  behind: JSX.Element;
  front: JSX.Element | null;
}

const ARMCHAIR: Furniture = {
  behind: (
    <>
      <path d="M16 116V50C4 30 20 14 34 16 42 0 78 0 86 16 100 14 116 30 104 50v66Z" fill={GOLD} />
      <path d="M22 116V48C12 33 24 19 37 23 44 7 76 7 83 23 96 19 108 33 98 48v68Z" fill="#d12a52" />
      <path d="M28 36v46M92 36v46" stroke="#8c1235" stroke-width="3.5" stroke-dasharray="0 14" />
    </>
  ),
  front: (
    <g fill="#e8476d">
      <path d="M8 118V100a12 12 0 1 1 19 0v18ZM112 118V100a12 12 0 1 0-19 0v18Z" />
      <circle cx="17.5" cy="92" r="4" fill={GOLD} />
      <circle cx="102.5" cy="92" r="4" fill={GOLD} />
    </g>
  ),
};

const BOX: Furniture = {
  behind: <path d="M22 96 30 84H90l8 12Z" fill="#96622f" />,
  front: (
    <>
      <path d="M22 96H98v22H22Z" fill="#d6a262" />
      <path d="M22 96 6 104l5 7 11-5ZM98 96l17-9 3 9-20 9Z" fill="#e6bb80" />
      <path d="M54 97h12v11l-3-2-3 2-3-2-3 2Z" fill="#f5e2b8" stroke="none" />
      <path d="M30 113v-10m-3 3 3-3 3 3M39 113v-10m-3 3 3-3 3 3" fill="none" stroke-width="1.5" />
      <path d="M81 102h8q0 6-4 6t-4-6m4 6v5m-3 0h6" fill="none" stroke="#a51d3d" stroke-width="1.5" />
    </>
  ),
};

const CHAIR: Furniture = {
  behind: (
    <>
      <path d="M24 118V72q0-14 14-14H82q14 0 14 14v46Z" fill="#7ccfc4" />
      <path d="M34 68v46M86 68v46" stroke="#4ba99e" />
    </>
  ),
  front: <path d="M17 118v-11a5 5 0 0 1 10 0v11ZM93 118v-11a5 5 0 0 1 10 0v11Z" fill={STEEL} />,
};

export function furniture(title: Title): Furniture {
  return title === Title.BRUNE ? ARMCHAIR : title === Title.BLONDE ? BOX : CHAIR;
}

/** The hood dryer over a chair that nobody has taken. */
export const HOOD = (
  <>
    <path d="M56 44h8v14h-8Z" fill={STEEL} />
    <path d="M35 44C33 6 87 6 85 44Z" fill="#ffc2d6" />
    <rect x="32" y="41" width="56" height="8" rx="4" fill={STEEL} />
    <path d="M44 31q2-8 10-10" fill="none" stroke="#fff" stroke-width="3" />
  </>
);
