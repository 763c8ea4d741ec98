/** The small labels that go with a player. */

import { Icon } from "../art/icons";
import * as link from "../link";
import { nameOf } from "../state/players";
import { clockSeconds } from "../state/time";
import { _ } from "../words";
import * as words from "../words/game";

// Beyond this a name is set smaller, on two lines.
const SHORT_NAME = 11;
const URGENT_SECONDS = 10;

export function Name({ id }: { id: string }) {
  const name = nameOf(id);
  return (
    <bdi class={`name ${name.length > SHORT_NAME ? "long" : ""}`}>
      {name}
      {id === link.viewerId.value && <span class="you"> {_("(you)")}</span>}
    </bdi>
  );
}

export function TitleTag({ title }: { title: link.Title }) {
  return <span class={`title title-${title}`}>{words.title(title)}</span>;
}

export function Score({ points }: { points: number }) {
  return (
    <span class="score" role="img" aria-label={words.points(points)}>
      <Icon name="star" />
      {points}
    </span>
  );
}

export function Clock() {
  const seconds = clockSeconds.value;
  if (seconds === undefined) return null;
  const whole = Math.max(seconds, link.table.value?.settings?.clockSeconds ?? 0, 1);
  return (
    <span class={`clock ${seconds <= URGENT_SECONDS ? "urgent" : ""}`} role="timer">
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <circle cx="10" cy="10" r="8.5" pathLength={whole} stroke-dasharray={`${seconds} ${whole}`} />
      </svg>
      {seconds < 100 ? seconds : `${Math.ceil(seconds / 60)}′`}
    </span>
  );
}
