/** The game's theatre between the tricks: the draw for the first titles, and the change of seats. */

import type { ComponentChildren } from "preact";
import { CardSet } from "../art/card";
import { Icon } from "../art/icons";
import { Chair, Standing, Wig } from "../art/portrait";
import * as link from "../link";
import { Title } from "../link";
import { AMPLE_UNIT_PX } from "../parts/seating";
import { type Size, useSize } from "../parts/size";
import { Name, Score, TitleTag } from "../parts/tags";
import { nameOf, playerOf, sitter, titleAt } from "../state/players";
import { scene, skipScene } from "../state/scene";
import { ranksOf } from "../state/trick";
import { _ } from "../words";
import * as words from "../words/game";

interface Walker {
  id: string;
  /** The place that she walks from, and the title that she had there. */
  from: number;
  was: Title;
  extra: ComponentChildren;
}

/** The chairs stay where they are. Each player walks to hers, and there her hair changes. */
function Walk({ walker: { id, from, was, extra }, place }: { walker: Walker; place: number }) {
  const title = titleAt(place);
  return (
    <li class={id === link.viewerId.value ? "mine" : ""} style={{ "--from": from - place, "--place": place }}>
      <div class="layer">
        <Chair title={title} part="behind" />
      </div>
      <div class="layer walker before">
        <Standing {...sitter(id, was)} />
      </div>
      <div class="layer walker after">
        <Standing {...sitter(id, title)} />
      </div>
      <div class="layer">
        <Chair title={title} part="front" />
      </div>
      {title === Title.BLONDE && was !== title && (
        <div class="layer wig">
          <Wig />
        </div>
      )}
      <div class="who">
        <Name id={id} />
        <TitleTag title={title} />
      </div>
      <div class="extra">{extra}</div>
    </li>
  );
}

/** In a row, unless that is small and a column is larger. The sizes are those of ceremonies.css, in ems. */
function arrange(count: number, { width, height }: Size) {
  const across = Math.min(width / count / 6, height / 11);
  const down = Math.min(width / 19, height / count / 2.8);
  if (down > across && across < AMPLE_UNIT_PX)
    return { shape: "down", unit: down, row: Math.min(5.4, height / count / down) };
  return { shape: height / across > 14 ? "across mirrored" : "across", unit: across, row: 0 };
}

interface LineupProps {
  heading: ComponentChildren;
  note: string;
  walkers: Walker[];
}

function Lineup({ heading, note, walkers }: LineupProps) {
  const [ref, size] = useSize<HTMLDivElement>();
  const { shape, unit, row } = arrange(walkers.length, size);
  const mine = walkers.findIndex(({ id }) => id === link.viewerId.value);
  return (
    // A phone that has just woken shows the result, and skips the walk.
    <div class={`ceremony ${scene.value ? "acted" : ""}`} onPointerUp={skipScene}>
      {heading}
      <div class="room" ref={ref}>
        <ol class={`lineup ${shape}`} style={{ fontSize: unit, "--row": `${row}em` }}>
          {walkers.map((walker, place) => (
            <Walk key={walker.id} walker={walker} place={place} />
          ))}
        </ol>
      </div>
      <p>{mine < 0 ? note : words.fate(titleAt(mine))}</p>
    </div>
  );
}

export function Draw() {
  const walkers = (link.table.value?.draws ?? []).map(({ playerId, cards }, place) => ({
    id: playerId,
    from: place,
    was: Title.UNSPECIFIED,
    extra: (
      <span class="drawn" role="img" aria-label={words.ranks(cards)}>
        <CardSet ranks={cards.slice(0, 3).reverse()} />
      </span>
    ),
  }));
  const note = _("The highest card takes the armchair; the lowest, the box and the wig.");
  return <Lineup heading={<h2>{_("The draw")}</h2>} note={note} walkers={walkers} />;
}

export function ChangeOfSeats({ result: { number, finish, playerIds, points, moves } }: { result: link.RoundResult }) {
  const walkers = finish.map((seat, place) => {
    const id = playerIds[seat] ?? "";
    const extra = (
      <>
        <span class="gain">
          {place !== seat && <Icon name={place < seat ? "up" : "down"} />}+{points[seat]}
        </span>
        <Score points={playerOf(id)?.score ?? 0} />
      </>
    );
    return { id, from: seat, was: titleAt(seat), extra };
  });
  const cast = { brune: nameOf(walkers[0]?.id), blonde: nameOf(walkers[walkers.length - 1]?.id) };
  const { seat = 0, play } = moves[moves.length - 1] ?? {};
  const heading = (
    <>
      <h2>{_("Round {number} is over: everybody changes seats!", { number })}</h2>
      {play && (
        <div class="last-play">
          <CardSet ranks={ranksOf(play)} />
          <span>{_("{name} plays {play}.", { name: nameOf(playerIds[seat]), play: words.play(play) })}</span>
        </div>
      )}
    </>
  );
  return (
    <Lineup
      heading={heading}
      note={_("The armchair goes to {brune}, and the wig to {blonde}.", cast)}
      walkers={walkers}
    />
  );
}
