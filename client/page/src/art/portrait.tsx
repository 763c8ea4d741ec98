/** A player's portrait. Her name chooses her dress and her face, and her title her hair and her chair. */

import type { ComponentChildren } from "preact";
import { Title } from "../link";
import { furniture, HOOD } from "./furniture";
import { hairdo } from "./hair";
import { BERRY, CREAM, GOLD, INK, PEN, STEEL } from "./ink";

export interface Sitter {
  name: string;
  title: Title;
  robot?: boolean;
  asleep?: boolean;
}

const SKINS = ["#ffdcc2", "#f7c9a3", "#e5ad82", "#c98d62"];
const DRESSES = ["#7b5cd6", "#2f7fd6", "#ff8fb3", "#35a76b", "#ffb03b", "#1c5d8f", "#b0489f"];
const COLLARS = [
  <path key="round" d="M60 90q-7 10-14 3l3-8ZM60 90q7 10 14 3l-3-8Z" fill={CREAM} stroke-width="1.6" />,
  <path key="pearls" d="M48 87q12 16 24 0" fill="none" stroke={CREAM} stroke-width="4" stroke-dasharray="0 4.7" />,
  <path key="stripes" d="M39 97h42M35 104h50M34 111h52" stroke={CREAM} stroke-width="3" stroke-linecap="butt" />,
  <path key="scarf" d="M50 83q10 6 20 0l1 5-7 4 6 9-8-1-2-7-11-5Z" fill={BERRY} stroke-width="1.6" />,
];
const TRINKETS = [
  null,
  <path key="glasses" d="M57 57a6.5 6.5 0 1 0 0 .1h6a6.5 6.5 0 1 0 0-.1" fill="none" stroke-width="1.6" />,
  <path key="hoops" d="M39 65a4 4 0 1 0 .1 0M81 65a4 4 0 1 0 .1 0" fill="none" stroke={GOLD} />,
  <path key="mole" d="M70 69h.1" />,
  <path key="freckles" d="M46 64h.1m3 2h.1m2-2h.1M74 64h.1m-3 2h.1m-2-2h.1" stroke="#a5562a" stroke-width="1.4" />,
];

function pick<T>(choices: readonly T[], name: string): T | undefined {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 9973, choices.length);
  return choices[hash % choices.length];
}

function Eyes({ title, robot, asleep }: Sitter) {
  if (asleep) return <path d="M47 57q4 4 8 0M65 57q4 4 8 0" fill="none" />;
  if (robot) return <path d="M47 54h7v7h-7ZM66 54h7v7h-7Z" fill="#3ee6d0" stroke-width="1.8" />;
  if (title === Title.BRUNE) {
    return (
      <path
        d="M45 55l2 1h8q-3 5-7 0M75 55l-2 1h-8q3 5 7 0M47 51q4-3 8-1M73 50q-4-4-8-1"
        fill={INK}
        stroke-width="1.6"
      />
    );
  }
  return (
    <>
      <path d="M51 56v2M69 56v2" stroke-width="5.5" />
      <path d="M48 55l-2.5-1.5M72 55l2.5-1.5" stroke-width="1.5" />
      <path d="M52 55.5h.1M70 55.5h.1" stroke="#fff" stroke-width="1.8" />
    </>
  );
}

function Mouth({ title, robot, asleep }: Sitter) {
  if (robot) return <path d="M53 68h14v5H53Zm4.7 0v5m4.6-5v5" fill={CREAM} stroke-width="1.4" />;
  if (asleep) return <circle cx="60" cy="71" r="2.2" fill={BERRY} stroke-width="1.4" />;
  if (title === Title.BLONDE) return <path d="M55 72q5-4 10 0" fill="none" stroke="#b3174a" stroke-width="2.8" />;
  if (title === Title.BRUNE) return <path d="M54 70q3-4 6-1.5 3-2.5 7 0-6 8-13 1.5Z" fill="#c4123f" stroke="none" />;
  return <path d="M54 68q6 2 12 0-1 6-6 6t-6-6Z" fill="#fff" stroke="#b3174a" stroke-width="2" />;
}

function Body(sitter: Sitter) {
  const { name, title, robot } = sitter;
  const { colour, behind, front } = hairdo(title);
  const skin = robot ? STEEL : pick(SKINS, name);
  return (
    <>
      <g fill={colour}>{behind}</g>
      <path d="M31 118C31 94 40 86 53 84H67C80 86 89 94 89 118Z" fill={pick(DRESSES, name)} />
      <path d="M54 76v9q6 7 12 0v-9Z" fill={skin} />
      {pick(COLLARS, `${name}${name.length}`)}
      <rect x="39" y="33" width="42" height="47" rx={robot ? 13 : 21} fill={skin} />
      <path d="M46 66h1M73 66h1" stroke="#ff6f8f" stroke-opacity="0.45" stroke-width="7" />
      <Eyes {...sitter} />
      <path d="M59 63.5q1 1.5 2.5 0" fill="none" stroke-width="1.3" />
      <Mouth {...sitter} />
      {!robot && pick(TRINKETS, name)}
      <g fill={colour}>{front}</g>
      {sitter.asleep && (
        <path d="M92 18h8l-8 9h8M104 3h11l-11 12h11" fill="none" stroke="currentColor" stroke-width="3" />
      )}
    </>
  );
}

function Frame({ children }: { children: ComponentChildren }) {
  return (
    <svg class="portrait" viewBox="0 0 120 120" aria-hidden="true">
      <g {...PEN}>{children}</g>
    </svg>
  );
}

export function Portrait(sitter: Sitter) {
  const { behind, front } = furniture(sitter.title);
  return (
    <Frame>
      {behind}
      <Body {...sitter} />
      {front}
    </Frame>
  );
}

/** A portrait with no chair, for a player who is on her way to another. */
export function Standing(sitter: Sitter) {
  return (
    <Frame>
      <Body {...sitter} />
    </Frame>
  );
}

export function Chair({ title, part }: { title: Title; part: "behind" | "front" }) {
  return <Frame>{furniture(title)[part]}</Frame>;
}

export function FreeChair() {
  const { behind, front } = furniture(Title.UNSPECIFIED);
  return (
    <Frame>
      {behind}
      {HOOD}
      {front}
    </Frame>
  );
}

/** The wig, with nobody under it. */
export function Wig() {
  const { colour, front } = hairdo(Title.BLONDE);
  return (
    <Frame>
      <g fill={colour}>
        <path d="M40 46q2 22-7 20t-6-13a10 10 0 0 1 1-18 11 11 0 0 1 12-16 12 12 0 0 1 20-6 12 12 0 0 1 20 6 11 11 0 0 1 12 16 10 10 0 0 1 1 18q3 11-6 13t-7-20l-20-8Z" />
        {front}
      </g>
    </Frame>
  );
}
