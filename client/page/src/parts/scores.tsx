/** The scores: of this match, round by round, and of the whole evening. */

import * as link from "../link";
import { playerOf, players, titleAt } from "../state/players";
import { _, ngettext } from "../words";
import * as words from "../words/game";
import { Ranking } from "./evening";
import { Name, Score } from "./tags";

/** What each round brought her: its points, and the title that it won her. */
function roundsOf(id: string) {
  return link.results.value.map(({ number, playerIds, points, finish }) => {
    const seat = playerIds.indexOf(id);
    return { number, points: points[seat] ?? 0, title: titleAt(finish.indexOf(seat), finish.length) };
  });
}

const wonBy = (id: string) => roundsOf(id).reduce((sum, round) => sum + round.points, 0);

/** A latecomer's score is more than she has won, and whoever has gone from the podium has only her results. */
export function totalOf(id: string): number {
  return Math.max(playerOf(id)?.score ?? 0, wonBy(id));
}

/** A bar for each player, with a piece for each round in the hair colour that it won her. */
export function Chart({ withDropped = !link.isTv }) {
  const podium = link.table.value?.podium ?? [];
  const order = podium.length ? podium : players.value.map(({ id }) => id).sort((a, b) => totalOf(b) - totalOf(a));
  const dropped = link.table.value?.players.filter((each) => each.dropped).map(({ id }) => id) ?? [];
  const best = Math.max(1, ...[...order, ...dropped].map(totalOf));
  const share = (points: number) => ({ width: `${(100 * points) / best}%` });
  return (
    <ol class="chart">
      {[...order, ...(withDropped ? dropped : [])].map((id) => (
        <li key={id} class={dropped.includes(id) ? "aside dropped" : ""}>
          <Name id={id} />
          <span class="bar">
            {totalOf(id) > wonBy(id) && <span class="head-start" style={share(totalOf(id) - wonBy(id))} />}
            {roundsOf(id)
              .filter(({ points }) => points)
              .map(({ number, points, title }) => (
                <span key={number} class={`title-${title}`} style={share(points)}>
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
  if (!standings.length) return <Ranking most={most} />;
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
