/** The scores: of this match, round by round, and of the whole evening. */

import * as link from "../link";
import { players, titleAt } from "../state/players";
import { _, ngettext } from "../words";
import * as words from "../words/game";
import { Name, Score } from "./tags";

/** What each round brought her: its points, and the title that it won her. */
function roundsOf(id: string) {
  return link.results.value.map(({ number, playerIds, points, finish }) => {
    const seat = playerIds.indexOf(id);
    return { number, points: points[seat] ?? 0, title: titleAt(finish.indexOf(seat)) };
  });
}

export function totalOf(id: string): number {
  return roundsOf(id).reduce((sum, round) => sum + round.points, 0);
}

/** A bar for each player, with a piece for each round in the hair colour that it won her. */
export function Chart() {
  const podium = link.table.value?.podium ?? [];
  const order = podium.length ? podium : players.value.map(({ id }) => id).sort((a, b) => totalOf(b) - totalOf(a));
  const best = Math.max(1, ...order.map(totalOf));
  return (
    <ol class="chart">
      {order.map((id) => (
        <li key={id}>
          <Name id={id} />
          <span class="bar">
            {roundsOf(id)
              .filter(({ points }) => points)
              .map(({ number, points, title }) => (
                <span key={number} class={`title-${title}`} style={{ width: `${(100 * points) / best}%` }}>
                  {points / best > 0.06 && points}
                </span>
              ))}
          </span>
          <Score points={totalOf(id)} />
        </li>
      ))}
    </ol>
  );
}

export function Standings({ most }: { most?: number }) {
  const standings = link.table.value?.standings ?? [];
  if (!standings.length) return null;
  return (
    <section class="panel">
      <h2>{_("The evening so far")}</h2>
      <ol class="standings">
        {standings.slice(0, most).map(({ playerId, name, wins, points }) => (
          <li key={playerId}>
            <bdi class="name">{name}</bdi>
            <span>{ngettext("{count} win", "{count} wins", wins)}</span>
            <b>{words.points(points)}</b>
          </li>
        ))}
      </ol>
    </section>
  );
}
